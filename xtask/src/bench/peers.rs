//! Building and running the programs in `xtask/peers/`.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde::de::DeserializeOwned;

use crate::root;

/// The peers, installed under `target/peers/`. Each prints one JSON document.
pub(super) struct Peers {
    sources: PathBuf,
    built: PathBuf,
}

impl Peers {
    pub(super) fn install() -> anyhow::Result<Self> {
        let peers =
            Self { sources: root().join("xtask/peers"), built: root().join("target/peers") };
        output(Command::new("python3").args(["-m", "venv"]).arg(peers.built.join("venv")))?;
        peers.require("requirements.txt")?;
        Ok(peers)
    }

    /// Installs the Python packages that this file lists.
    pub(super) fn require(&self, file: &str) -> anyhow::Result<()> {
        let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r"];
        output(self.interpreter().args(pip).arg(self.sources.join(file))).map(drop)
    }

    /// Runs a peer that is a Cargo package.
    pub(super) fn rust<T: DeserializeOwned>(
        &self,
        package: &str,
        args: &[&str],
    ) -> anyhow::Result<T> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--release", "--locked", "--target-dir"]).arg(&self.built);
        cargo.current_dir(self.sources.join(package)).arg("--").args(args);
        Ok(serde_json::from_slice(&output(&mut cargo)?)?)
    }

    /// Runs a peer that is a Python script, on one thread.
    pub(super) fn python<T: DeserializeOwned>(
        &self,
        script: &str,
        args: &[&str],
    ) -> anyhow::Result<T> {
        let mut python = self.interpreter();
        python.arg(self.sources.join(script)).args(args);
        python.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1");
        // A pinned BLAS kernel would hold the peer back.
        python.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        Ok(serde_json::from_slice(&output(&mut python)?)?)
    }

    fn interpreter(&self) -> Command {
        Command::new(self.built.join(if cfg!(windows) {
            "venv/Scripts/python"
        } else {
            "venv/bin/python"
        }))
    }
}

pub(super) fn output(command: &mut Command) -> anyhow::Result<Vec<u8>> {
    let done = command.stderr(Stdio::inherit()).output();
    let done = done.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    ensure!(done.status.success(), "{command:?} failed with {}", done.status);
    Ok(done.stdout)
}
