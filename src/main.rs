//! The `shoal` command.

fn main() -> std::process::ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("SHOAL_LOG", "off")).init();
    shoal::command_line()
}
