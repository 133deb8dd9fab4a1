use super::demangle::demangle;
use super::*;
use crate::base::limits;

fn names(stacks: &Stacks, stack: StackId) -> Vec<String> {
    stacks.walk(stack).map(|frame| stacks.name(stacks.frame(frame)).into_owned()).collect()
}

#[test]
fn stacks_share_their_outer_frames() {
    let mut builder = StacksBuilder::default();
    let mut stack = |inner| builder.stack(&[Frame::named(inner), Frame::named("main")]).unwrap();
    let (read, write, again) = (stack("read"), stack("write"), stack("read"));
    let stacks = builder.finish();
    assert_eq!(read, again);
    assert_eq!(stacks.caller(read), stacks.caller(write));
    assert_eq!(names(&stacks, write), ["write", "main"]);
}

#[test]
fn a_stack_keeps_its_id_when_an_address_becomes_several_frames() {
    let mut builder = StacksBuilder::default();
    let module = Some(builder.module(Module::at_path("/opt/relay")).unwrap());
    let bare = Frame { module, address: Some(Address::InModule(0x11dc)), ..Frame::default() };
    let stack = builder.stack(&[bare, Frame::named("main")]).unwrap();
    let stacks = builder.finish();
    assert_eq!(names(&stacks, stack), ["relay+0x11dc", "main"]);

    let inlined = || vec![Frame::named("_ZN5Index3addEi"), Frame::named("serve")];
    let resolved = stacks.with_frames(|frames| frames[0].address.map(|_| inlined())).unwrap();
    assert_eq!(names(&resolved, stack), ["Index::add(int)", "serve", "main"]);
}

#[test]
fn a_stack_past_the_depth_limit_is_refused() {
    let deep = |depth| StacksBuilder::default().stack(&vec![Frame::named("again"); depth]);
    assert!(deep(limits::STACK_DEPTH).is_ok());
    let refusal = deep(limits::STACK_DEPTH + 1).unwrap_err().to_string();
    assert!(refusal.contains("frames in one stack"), "{refusal}");
}

#[test]
fn names_are_the_programmers() {
    for (raw, tidy) in [
        ("malloc@@GLIBC_2.2.5", "malloc"),
        ("_Znwm@GLIBCXX_3.4", "operator new(unsigned long)"),
        ("_ZN6ledger4main17hd75a891ce4f7ce5eE", "ledger::main"),
        ("ledger::main::hd75a891ce4f7ce5e", "ledger::main"),
        ("a::run::_$u7b$$u7b$closure$u7d$$u7d$::hd75a891ce4f7ce5e", "a::run::{{closure}}"),
        ("_$LT$a..B$u20$as$u20$c..D$GT$::fmt::hd75a891ce4f7ce5e", "<a::B as c::D>::fmt"),
        ("_RNvCs15kBYyAo9fc_7mycrate7example", "mycrate::example"),
    ] {
        assert_eq!(demangle(raw).as_deref(), Some(tidy), "{raw}");
    }
    for plain in ["i", "main.(*server).handle", "Lru<std::string>::put(int)", "pkg@v1.2", "_Z"] {
        assert_eq!(demangle(plain), None, "{plain}");
    }
}
