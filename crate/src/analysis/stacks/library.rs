//! Tells the code of allocators, runtimes and standard libraries from the user's own.

use crate::model::Module;

/// Each list holds globs, with blanks between them.
const FUNCTIONS: &str = "\
    malloc calloc realloc reallocarray memalign posix_memalign aligned_alloc valloc pvalloc \
    strdup strndup __strdup __strndup asprintf vasprintf __vasprintf* \
    mmap mmap64 __mmap __mmap64 brk sbrk __sbrk sysmalloc* _int_malloc _int_realloc \
    xmalloc xcalloc xrealloc xstrdup xstrndup \
    g_malloc* g_realloc* g_try_malloc* g_slice_* g_strdup* g_strndup g_memdup* \
    __interceptor_* ___interceptor_* __rust_* __rdl_* __rustc::* \
    _start __libc_* __GI_* _IO_* _dl_* dl_open_worker* allocate_dtv \
    start_thread clone clone3 __clone __clone3";
const OTHER_PREFIXES: [&str; 2] = ["operator new", "(below main)"];
const NAMESPACES: [&str; 2] = ["std::", "__gnu_cxx::"];
/// A C++ program may well have a namespace `core` of its own.
const RUST_NAMESPACES: [&str; 3] = ["core::", "alloc::", "hashbrown::"];
const PATHS: &str = "\
    /usr/include/* */include/c++/* */libsanitizer/* */compiler-rt/* \
    /rustc/* library/std/* library/core/* library/alloc/* */rustlib/src/rust/library/* node:* \
    */glib/g*.c */gobject/g*.c";
/// Valgrind gives inlined frames neither a namespace nor a folder.
const BARE_FILES: &str = "\
    vg_replace_malloc.c *.tcc stl_*.h *allocator.h alloc_traits.h allocated_ptr.h shared_ptr*.h \
    unique_ptr.h basic_string.h hashtable*.h unordered_*.h std_function.h";
/// By name and not by folder, since the user's own libraries may be installed beside these.
const MODULES: &str = "\
    libc.so* libc-2.*.so libpthread* libdl.so* ld-linux* ld-2.*.so ld-musl* \
    libstdc++* libc++* libgcc_s* libjemalloc* libtcmalloc* libmimalloc* \
    libasan* liblsan* libclang_rt.* vgpreload_* libheaptrack* liblttng-ust* \
    libglib-2* libgobject-2* libgst*-1.0.so* libgstcore* vmlinux*";

/// Whether the whole text fits a pattern in which `*` stands for any characters.
pub fn matches_glob(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    let after_all = between.and_then(|between| {
        middle.split('*').try_fold(between, |text, part| Some(text.split_once(part)?.1))
    });
    after_all.is_some()
}

fn is_listed(globs: &str, text: &str) -> bool {
    globs.split(' ').any(|glob| matches_glob(glob, text))
}

pub fn is_library_module(module: &Module) -> bool {
    &*module.path == Module::KERNEL || is_listed(MODULES, module.name())
}

pub fn is_library_file(path: &str) -> bool {
    is_listed(PATHS, path) || (!path.contains('/') && is_listed(BARE_FILES, path))
}

pub fn is_library_function(name: &str) -> bool {
    let starts = |text: &str, prefixes: &[&str]| prefixes.iter().any(|it| text.starts_with(it));
    let (own_name, has_parameters) = own_name(name);
    is_listed(FUNCTIONS, name)
        || starts(name, &OTHER_PREFIXES)
        || starts(own_name, &NAMESPACES)
        || (starts(own_name, &RUST_NAMESPACES) && !has_parameters)
}

/// A name from where its namespace starts, and whether a list of parameters follows, as in C++.
fn own_name(name: &str) -> (&str, bool) {
    if let Some(implementation) = name.strip_prefix('<') {
        return (rust_implementer(implementation), false);
    }
    let (mut start, mut depth) = (0, 0_usize);
    for (at, character) in name.char_indices() {
        match character {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            ' ' if depth == 0 => start = at + 1,
            '(' if depth == 0 => return (&name[start..], true),
            'o' if depth == 0 && name[..at].ends_with("::") && is_operator(&name[at..]) => {
                return (&name[start..], true);
            }
            _ => {}
        }
    }
    (&name[start..], false)
}

/// An operator's name holds blanks and brackets that pair with nothing.
fn is_operator(name: &str) -> bool {
    let is_sign = |next: char| !next.is_alphanumeric() && !"_:".contains(next);
    name.strip_prefix("operator").is_some_and(|rest| rest.starts_with(is_sign))
}

/// Of `Type as Trait>::method`: the type, unless it is primitive or generic and so has no path.
fn rust_implementer(implementation: &str) -> &str {
    let implementer = implementation.trim_start_matches(['&', '<']).trim_start_matches("mut ");
    match implementer.split_once(" as ") {
        Some((kind, contract)) if !kind.contains("::") => contract,
        _ => implementer,
    }
}
