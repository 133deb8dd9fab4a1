use super::limit_of;

#[test]
fn the_limit_is_the_least_of_a_cgroup_and_its_parents() {
    let mount = tempfile::tempdir().unwrap();
    for (file, content) in [
        ("pod/memory.max", "536870912\n"),
        ("pod/app/memory.max", "max\n"),
        ("free/memory.max", "max\n"),
        ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
        ("memory/job/memory.limit_in_bytes", "1048576\n"),
    ] {
        let path = mount.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    let limit = |groups| limit_of(groups, mount.path());
    assert_eq!(limit("0::/pod/app\n"), Some(536_870_912));
    assert_eq!(limit("5:cpu:/pod\n4:memory:/job\n0::/\n"), Some(1_048_576));
    assert_eq!([limit("0::/free\n"), limit("4:memory:/other\n")], [None, None]);
}
