//! The machines that code can be made for. All are 64-bit, little-endian Linux.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Architecture {
    X86_64,
    AArch64,
    RiscV64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub architecture: Architecture,
}

impl Target {
    /// The machine this program runs on.
    pub const HOST: Target = Target {
        architecture: if cfg!(target_arch = "aarch64") {
            Architecture::AArch64
        } else if cfg!(target_arch = "riscv64") {
            Architecture::RiscV64
        } else {
            Architecture::X86_64
        },
    };

    pub fn triple(self) -> &'static str {
        match self.architecture {
            Architecture::X86_64 => "x86_64-unknown-linux-gnu",
            Architecture::AArch64 => "aarch64-unknown-linux-gnu",
            Architecture::RiscV64 => "riscv64-unknown-linux-gnu",
        }
    }

    /// Whether C's plain `char` is signed.
    pub fn char_is_signed(self) -> bool {
        self.architecture == Architecture::X86_64
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the targets are x86_64-, aarch64- and riscv64-linux-gnu")]
pub struct UnknownTarget;

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(triple: &str) -> Result<Self, UnknownTarget> {
        let mut parts = triple.split('-');
        let architecture = match parts.next() {
            Some("x86_64" | "amd64") => Architecture::X86_64,
            Some("aarch64" | "arm64") => Architecture::AArch64,
            Some("riscv64" | "riscv64gc") => Architecture::RiscV64,
            _ => return Err(UnknownTarget),
        };
        let is_linux =
            parts.all(|part| matches!(part, "unknown" | "pc" | "linux" | "gnu" | "musl"));
        if is_linux { Ok(Target { architecture }) } else { Err(UnknownTarget) }
    }
}
