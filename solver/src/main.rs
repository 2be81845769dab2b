//! The `patdb` command.

fn main() -> std::process::ExitCode {
    patdb::run_command_line()
}
