//! The call chains that perf, ftrace and trace-cmd print after an event, innermost frame first:
//!
//! ```text
//! ffffffff816e1ca4 handle_mm_fault+0x874 ([kernel.kallsyms])      perf, after a tab
//!             11dc tile_map+0x53 (/src/pages)
//! => handle_mm_fault                                              ftrace, under <stack trace>
//! => /src/pages[+0x1dc]                                           and under <user stack trace>
//! ```

use super::super::pages::{Pages, RunId};
use crate::base::{Result, limits};
use crate::model::{Address, Frame, LocationId, Module, StackId, StacksBuilder};
use rustc_hash::FxHashMap;

/// Kernels lie in the upper half of a 64-bit address space.
const FIRST_KERNEL_ADDRESS: u64 = 1 << 63;
/// perf prints an offset in the module's file. No file is this long, so it is an address then.
const LONGEST_FILE_BYTES: u64 = 1 << 36;

/// trace-cmd prints an address with no `0x`. A shorter word, such as `add`, is a name.
const MIN_ADDRESS_DIGITS: usize = 8;

/// The frames so far of a CPU's last allocation.
struct Chain {
    run: RunId,
    locations: Vec<LocationId>,
    /// It has reached the frames of the program.
    is_in_user_space: bool,
}

#[derive(Default)]
pub struct Chains {
    stacks: StacksBuilder,
    has_frames: bool,
    /// By CPU, since other CPUs' lines may come between an event and its stack.
    open: FxHashMap<i64, Chain>,
    /// The CPU of the last line that named one.
    cpu: i64,
    /// perf's frames that wait for the function that they were inlined into.
    inlined: Vec<Frame>,
    /// By a frame's line, and whether a frame of the program came before it: its location, and
    /// whether it is the program's.
    known: [FxHashMap<Box<str>, (LocationId, bool)>; 2],
}

/// A frame as printed.
struct Printed<'a> {
    function: &'a str,
    module: &'a str,
    address: Option<Address>,
    is_kernel: bool,
}

/// The text of a frame, if the line is one.
pub fn frame_text(line: &str) -> Option<&str> {
    let text = line.trim_ascii();
    if text.starts_with("=>") {
        return Some(text);
    }
    // An editor or a mail may have turned perf's tab into blanks.
    let (address, rest) = text.split_once(' ').unwrap_or((text, ""));
    let is_indented = line.starts_with('\t') || line.starts_with(' ') && rest.ends_with(')');
    (is_indented && hex(address).is_some()).then_some(text)
}

fn hex(digits: &str) -> Option<u64> {
    u64::from_str_radix(digits, 16).ok()
}

fn without_offset(symbol: &str) -> &str {
    symbol.rsplit_once("+0x").map_or(symbol, |(name, _)| name)
}

/// `11dc tile_map+0x53 (/src/pages)`. C++ names hold brackets too, and a path may end in
/// ` (deleted)`.
fn perf_frame(text: &str) -> Printed<'_> {
    let (address, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
    let module_at = [" (/", " ([", " (inlined)"].iter().find_map(|start| rest.rfind(start));
    let (symbol, module) = rest.split_at(module_at.unwrap_or(rest.len()));
    let module = module.trim_start_matches(" (").strip_suffix(')').unwrap_or_default();
    let module = module.trim_end_matches(" (deleted)");
    let known = |name| if name == "[unknown]" { "" } else { name };
    let (address, module) = (hex(address).unwrap_or_default(), known(module));
    let is_offset = address < LONGEST_FILE_BYTES && !module.is_empty();
    Printed {
        function: known(without_offset(symbol.trim_ascii())),
        module,
        address: Some(if is_offset {
            Address::InFile(address)
        } else {
            Address::Absolute(address)
        }),
        is_kernel: address >= FIRST_KERNEL_ADDRESS || module.starts_with("[kernel"),
    }
}

/// `/src/pages[+0x1dc]`, `<00007f3a1c024000>`, or a kernel's function, which options follow with
/// an offset, a module and an address.
fn ftrace_frame(text: &str) -> Printed<'_> {
    let unnamed = Printed { function: "", module: "", address: None, is_kernel: false };
    if let Some((module, rest)) = text.rsplit_once("[+0x") {
        let offset = rest.split(']').next().and_then(hex);
        return Printed { module, address: offset.map(Address::InCode), ..unnamed };
    }
    let word = text.split(' ').next().unwrap_or_default();
    let digits = word.strip_prefix("0x").or(word.strip_prefix(['<', '(']));
    let digits = digits.or(Some(word).filter(|word| word.len() >= MIN_ADDRESS_DIGITS));
    match digits.and_then(|digits| hex(digits.trim_end_matches(['>', ')']))) {
        Some(address) => {
            let is_kernel = address >= FIRST_KERNEL_ADDRESS;
            Printed { address: Some(Address::Absolute(address)), is_kernel, ..unnamed }
        }
        None if word == "??" => unnamed,
        None => {
            let function = without_offset(word);
            Printed { function, module: Module::KERNEL, is_kernel: true, ..unnamed }
        }
    }
}

impl Chains {
    /// Frames that follow belong to the last event on `cpu`.
    pub fn turn_to(&mut self, cpu: i64) {
        self.cpu = cpu;
    }

    /// Ends the chain of the last event on `cpu`. `run` is what the new event allocated.
    pub fn begin(&mut self, cpu: i64, run: Option<RunId>, pages: &mut Pages) -> Result<()> {
        if !self.inlined.is_empty() {
            let frames = std::mem::take(&mut self.inlined);
            let location = self.stacks.location(&frames)?;
            self.open.get_mut(&self.cpu).into_iter().for_each(|it| it.locations.push(location));
        }
        self.cpu = cpu;
        let ended = match run {
            Some(run) => {
                self.open.insert(cpu, Chain { run, locations: Vec::new(), is_in_user_space: false })
            }
            None => self.open.remove(&cpu),
        };
        ended.map_or(Ok(()), |chain| self.close(&chain, pages))
    }

    fn close(&mut self, chain: &Chain, pages: &mut Pages) -> Result<()> {
        let mut outermost_first = chain.locations.iter().rev();
        let stack =
            outermost_first.try_fold(StackId::EMPTY, |caller, at| self.stacks.call(caller, *at))?;
        self.has_frames |= stack != StackId::EMPTY;
        pages.set_stack(chain.run, stack);
        Ok(())
    }

    /// `text` is from [`frame_text`]. Only an allocation's stack is kept.
    pub fn add_frame(&mut self, text: &str) -> Result<()> {
        let Some(chain) = self.open.get(&self.cpu) else { return Ok(()) };
        let depth = chain.locations.len() + self.inlined.len() + 1;
        let remedy = "Record shallower stacks";
        limits::check_count(depth, limits::STACK_DEPTH, "frames in one stack", remedy)?;
        let follows_user_frame = chain.is_in_user_space;
        let known = self.known[usize::from(follows_user_frame)].get(text);
        let found = match known.filter(|_| self.inlined.is_empty()) {
            Some(known) => Some(*known),
            None => self.locate(text, follows_user_frame)?,
        };
        if let Some(((location, is_user), chain)) = found.zip(self.open.get_mut(&self.cpu)) {
            chain.locations.push(location);
            chain.is_in_user_space |= is_user;
        }
        Ok(())
    }

    /// `None` for a frame that was inlined.
    fn locate(&mut self, text: &str, is_caller: bool) -> Result<Option<(LocationId, bool)>> {
        let printed = match text.strip_prefix("=>") {
            Some(rest) => ftrace_frame(rest.trim_ascii_start()),
            None => perf_frame(text),
        };
        let Printed { function, module, address, is_kernel } = printed;
        let mut frame = Frame {
            // The kernel moves at each boot, so a binary could add nothing to a name of its.
            address: address.filter(|_| !is_kernel || function.is_empty()),
            // The program's innermost frame is where it was stopped, often by a page fault.
            is_return_address: is_caller,
            is_built_in: is_kernel,
            ..Frame::named(function)
        };
        if module == "inlined" {
            self.inlined.push(frame);
            return Ok(None);
        }
        if !module.is_empty() {
            frame.module = Some(self.stacks.module(Module::at_path(module))?);
        }
        let mut frames = std::mem::take(&mut self.inlined);
        frames.iter_mut().for_each(|inlined| inlined.module = frame.module);
        frames.push(frame);
        let found = (self.stacks.location(&frames)?, !is_kernel);
        let known = &mut self.known[usize::from(is_caller)];
        if frames.len() == 1 && known.len() < limits::FRAMES {
            known.insert(text.into(), found);
        }
        Ok(Some(found))
    }

    /// Gives `pages` the stacks, if any allocation had one.
    pub fn finish(mut self, pages: &mut Pages) -> Result<()> {
        let mut cpus: Vec<i64> = self.open.keys().copied().collect();
        cpus.sort_unstable();
        cpus.into_iter().try_for_each(|cpu| self.begin(cpu, None, pages))?;
        if self.has_frames {
            pages.set_stacks(self.stacks.finish());
        }
        Ok(())
    }
}
