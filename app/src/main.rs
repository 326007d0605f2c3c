fn main() -> std::process::ExitCode {
    topple::cli::main()
}
