//! `patdb completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::arguments::Arguments;
use crate::{Context, Exit, Result};

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  patdb completions bash > patdb.bash")]
pub(crate) struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        context.require_text("completions")?;
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "patdb", &mut script);
        context.console.print(&String::from_utf8_lossy(&script))?;
        Ok(Exit::Done)
    }
}
