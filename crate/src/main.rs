fn main() -> std::process::ExitCode {
    highwater::run_command()
}
