fn main() -> std::process::ExitCode {
    kinreel::cli::main()
}
