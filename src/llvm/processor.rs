//! Turns gcc's names of processors and their features into LLVM's.

use inkwell::targets::TargetMachine;

use crate::backend::Error;
use crate::ir::{Architecture, CodeSettings, Target};

/// How the names of LLVM's x86 processors that have no 64-bit mode start.
const NARROW_X86: [&str; 14] = [
    "i386",
    "i486",
    "i586",
    "i686",
    "pentium",
    "prescott",
    "yonah",
    "lakemont",
    "k6",
    "geode",
    "winchip",
    "c3",
    "athlon-tbird",
    "athlon-xp",
];

/// How the RISC-V extensions start that need 32 bits, or that take the place of F or D.
const UNFIT_RISCV: [&str; 11] =
    ["e", "zfinx", "zdinx", "zhinx", "zce", "zcf", "zcm", "zclsd", "zilsd", "xq", "xw"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Processor {
    pub name: String,
    /// Each starts with `+` or `-`. The last word on a feature counts.
    pub features: Vec<String>,
    architecture: Architecture,
}

impl Processor {
    /// Whether `settings` ask for anything but the target's baseline.
    pub fn is_chosen(settings: &CodeSettings) -> bool {
        settings.processor.is_some() || !settings.features.is_empty()
    }

    /// The processor of `settings`, with a function's `own` features on top.
    pub fn new(
        architecture: Architecture,
        settings: &CodeSettings,
        own: &[String],
    ) -> Result<Self, Error> {
        let (name, baseline): (_, &[_]) = match architecture {
            Architecture::X86_64 => ("x86-64", &[]),
            Architecture::AArch64 => ("generic", &["neon"]),
            Architecture::RiscV64 => ("generic-rv64", &["m", "a", "f", "d", "c"]),
        };
        let mut this = Self { name: name.to_owned(), features: Vec::new(), architecture };
        baseline.iter().for_each(|feature| this.set(feature, true));
        if let Some(name) = &settings.processor {
            this.choose(name)?;
        }
        for feature in settings.features.iter().chain(own) {
            let name = feature.trim_start_matches(['+', '-']);
            match name.split_once('=') {
                Some(("arch" | "cpu", processor)) => this.choose(processor)?,
                // Tuning changes only the speed.
                Some(("tune", _)) => {}
                _ => this.set(name, !feature.starts_with('-')),
            }
        }
        Ok(this)
    }

    fn choose(&mut self, name: &str) -> Result<(), Error> {
        let refuse = |reason| {
            Err(Error::Unsupported(format!("the processor `{name}` of -march or -mcpu {reason}")))
        };
        match self.architecture {
            _ if name == "native" && self.architecture != Target::HOST.architecture => {
                return refuse("is not one of this target");
            }
            _ if name == "native" => {
                self.name = TargetMachine::get_host_cpu_name().to_string();
                let features = TargetMachine::get_host_cpu_features().to_string();
                let mut features: Vec<_> =
                    features.split_terminator(',').map(str::to_owned).collect();
                // Taking a feature away takes those that need it, so the additions come last.
                features.sort_by_key(|feature| (feature.starts_with('+'), feature.clone()));
                self.features.extend(features);
            }
            Architecture::X86_64 if is_narrow_x86(name) => return refuse("cannot run 64-bit code"),
            Architecture::AArch64 => self.choose_aarch64(name),
            Architecture::RiscV64 if name.contains("rv32") || name.starts_with("sifive-e") => {
                return refuse("cannot run 64-bit code");
            }
            Architecture::RiscV64 if let Some(extensions) = name.strip_prefix("rv64") => {
                self.choose_riscv(extensions);
                let is_unfit =
                    |feature: &String| UNFIT_RISCV.iter().any(|it| feature[1..].starts_with(it));
                if !self.features.iter().any(|feature| feature == "+d")
                    || self.features.iter().any(is_unfit)
                {
                    return refuse("does not go with the calling convention LP64D");
                }
            }
            _ => self.name = name.to_owned(),
        }
        Ok(())
    }

    /// `armv8.2-a+crc+nosve`, or `cortex-a72+crypto`.
    fn choose_aarch64(&mut self, name: &str) {
        let mut words = name.split('+');
        let base = words.next().unwrap_or_default();
        match base.strip_prefix("arm").filter(|version| version.starts_with('v')) {
            Some(version) => self.set(&version.replace('-', ""), true),
            None => self.name = base.to_owned(),
        }
        for word in words {
            self.set(word.strip_prefix("no").unwrap_or(word), !word.starts_with("no"));
        }
    }

    /// What follows `rv64`: single letters, and then longer names after underscores.
    fn choose_riscv(&mut self, extensions: &str) {
        self.features.clear();
        for word in extensions.split('_') {
            if word.starts_with(['z', 's', 'x']) {
                self.set(word, true);
                continue;
            }
            for letter in word.replace('g', "imafd").chars() {
                self.set(&letter.to_string(), true);
            }
        }
    }

    fn set(&mut self, feature: &str, is_on: bool) {
        let names: &[_] = match (self.architecture, feature) {
            (Architecture::X86_64, "sse4") if is_on => &["sse4.2", "crc32", "popcnt"],
            (Architecture::X86_64, "sse4") => &["sse4.1"],
            // In gcc these come with SSE 4.2, and so with all that builds on it.
            (Architecture::X86_64, "sse4.2" | "avx" | "avx2") if is_on => {
                &[feature, "crc32", "popcnt"]
            }
            (Architecture::X86_64, "abm") => &["lzcnt", "popcnt"],
            (Architecture::X86_64, "80387") => &["x87"],
            (Architecture::AArch64, "simd") => &["neon"],
            (Architecture::AArch64, "fp") => &["fp-armv8"],
            (Architecture::AArch64, "fp16") => &["fullfp16"],
            (Architecture::AArch64, "rdma") => &["rdm"],
            (Architecture::AArch64, "rng") => &["rand"],
            (Architecture::AArch64, "memtag") => &["mte"],
            _ => &[feature],
        };
        let sign = if is_on { '+' } else { '-' };
        self.features.extend(names.iter().map(|name| format!("{sign}{name}")));
    }
}

fn is_narrow_x86(name: &str) -> bool {
    NARROW_X86.iter().any(|start| name.starts_with(start))
        || ["athlon", "athlon-4", "athlon-mp"].contains(&name)
}
