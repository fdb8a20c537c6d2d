fn main() -> std::process::ExitCode {
    fairshare_explorer::cli::main()
}
