//! What `-w` and the `-W` flags ask for, in either language.

use rustc_hash::FxHashMap;

use super::{Diagnostic, Lint, Severity};

#[derive(Default)]
pub struct WarningFlags<'a> {
    /// `-WNAME` and `-Wno-NAME`.
    enabled: FxHashMap<&'a str, bool>,
    /// `-Werror=NAME` and `-Wno-error=NAME`.
    raised: FxHashMap<&'a str, bool>,
    /// `-Werror`.
    raises_all: bool,
    /// `-w`.
    is_silent: bool,
}

impl<'a> WarningFlags<'a> {
    /// Takes in one flag, as it was given. Of two that disagree, the later wins.
    pub fn apply(&mut self, flag: &'a str) {
        match flag {
            "-w" => self.is_silent = true,
            "-W" => self.apply("-Wextra"),
            "-Werror" => self.raises_all = true,
            "-Wno-error" => self.raises_all = false,
            _ => {
                if let Some(name) = flag.strip_prefix("-Werror=") {
                    self.raised.insert(without_level(name), true);
                    self.enabled.insert(without_level(name), true);
                } else if let Some(name) = flag.strip_prefix("-Wno-error=") {
                    self.raised.insert(without_level(name), false);
                } else if let Some(name) = flag.strip_prefix("-Wno-") {
                    self.enabled.insert(name, false);
                } else if let Some(name) = flag.strip_prefix("-W") {
                    self.enabled.insert(without_level(name), !name.ends_with("=0"));
                }
            }
        }
    }

    pub fn is_silent(&self) -> bool {
        self.is_silent
    }

    /// Whether the first of `names` that a flag mentions is switched on.
    pub fn enables(&self, names: impl IntoIterator<Item = &'static str>) -> Option<bool> {
        names.into_iter().find_map(|name| self.enabled.get(name).copied())
    }

    /// Whether the first of `names` that `-Werror=` or `-Wno-error=` mentions is an error.
    pub fn raises(&self, names: impl IntoIterator<Item = &'static str>) -> Option<bool> {
        names.into_iter().find_map(|name| self.raised.get(name).copied())
    }

    /// What the flags say of `lint`, if they mention it or a group that it is in.
    fn asks_for(&self, lint: &Lint) -> Option<bool> {
        let by_second = self.enables(lint.second_groups.iter().copied());
        let by_groups = self.enables(lint.groups.iter().copied());
        let is_seconded = lint.second_groups.is_empty() || by_second == Some(true);
        self.enables([lint.code]).or(by_groups.map(|is_on| is_on && is_seconded))
    }

    pub fn shows(&self, lint: &Lint) -> bool {
        self.asks_for(lint).unwrap_or(lint.is_shown_unasked)
    }

    /// Whether a plain `-Werror` makes an error of `warning`.
    pub fn raises_with_all(&self, warning: &Diagnostic) -> bool {
        self.raises_all && warning.lint.is_none_or(|lint| self.asks_for(lint) == Some(true))
    }

    /// Gives `diagnostic` the severity that it is to have, and says whether it is to be shown.
    pub fn admit(&self, diagnostic: &mut Diagnostic) -> bool {
        if diagnostic.is_error() {
            return true;
        }
        let is_on = || self.enables(diagnostic.names()).unwrap_or(true);
        if self.is_silent || !diagnostic.lint.map_or_else(is_on, |lint| self.shows(lint)) {
            return false;
        }
        if self.raises(diagnostic.names()).unwrap_or_else(|| self.raises_with_all(diagnostic)) {
            diagnostic.severity = Severity::Error;
        }
        true
    }
}

/// `format` for `format=2`. Every level but 0 means the same here.
fn without_level(name: &str) -> &str {
    name.split_once('=').map_or(name, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::{SourceFile, Sources, Span};

    static SHOWN: Lint = Lint::shown("loud", &["noise", "all"]);
    static HIDDEN: Lint = Lint::on_request("quiet", &["extra"]);

    fn fate(lint: &'static Lint, words: &str) -> Option<Severity> {
        let mut flags = WarningFlags::default();
        words.split(' ').for_each(|flag| flags.apply(flag));
        let file = Sources::default().add(SourceFile::new("a".into(), Vec::new()));
        let mut warning = lint.at(Span::new(file, 0, 0), "");
        flags.admit(&mut warning).then_some(warning.severity)
    }

    #[test]
    fn a_lint_fails_a_build_only_if_it_was_asked_for() {
        for words in ["-Werror", "-Werror -Wextra", "-Wall", "-Werror -Wall -Wno-error=loud"] {
            assert_eq!(fate(&SHOWN, words), Some(Severity::Warning), "{words}");
        }
        for words in ["-Werror -Wall", "-Wloud -Werror", "-Werror=loud", "-Werror=noise"] {
            assert_eq!(fate(&SHOWN, words), Some(Severity::Error), "{words}");
        }
    }

    #[test]
    fn the_most_particular_name_decides() {
        for words in ["-Wno-loud -Wall", "-Wall -Wno-noise", "-w -Werror=loud", "-Wloud=0"] {
            assert_eq!(fate(&SHOWN, words), None, "{words}");
        }
        assert_eq!(fate(&SHOWN, "-Wloud=2 -Wno-noise"), Some(Severity::Warning));
        assert_eq!(fate(&HIDDEN, "-Wall"), None);
        assert_eq!(fate(&HIDDEN, "-W"), Some(Severity::Warning));
    }
}
