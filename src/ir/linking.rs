//! Which of two definitions of one symbol a program gets. The interpreter, the JIT and the merging of
//! objects all follow this rule, which is ELF's.

use super::Linkage;

/// How firmly a definition holds its symbol, from the weakest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Weak,
    /// Of two, the larger wins.
    Common {
        size: u64,
    },
    Strong,
}

/// What becomes of a later definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Wins,
    GivesWay,
    /// The symbol is defined twice, which is an error.
    Clashes,
}

impl Claim {
    /// `None` for a definition that no other module sees.
    pub fn of(linkage: Linkage, size: u64) -> Option<Self> {
        match linkage {
            Linkage::Internal | Linkage::InlineOnly => None,
            Linkage::Weak => Some(Claim::Weak),
            Linkage::Common => Some(Claim::Common { size }),
            Linkage::External => Some(Claim::Strong),
        }
    }

    pub fn against(self, earlier: Option<Claim>) -> Outcome {
        match earlier {
            Some(Claim::Strong) if self == Claim::Strong => Outcome::Clashes,
            Some(earlier) if earlier >= self => Outcome::GivesWay,
            _ => Outcome::Wins,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Claim::*;
    use super::Outcome::*;

    #[test]
    fn the_firmer_claim_wins_and_of_equals_the_earlier() {
        assert_eq!(Weak.against(None), Wins);
        assert_eq!(Weak.against(Some(Weak)), GivesWay);
        assert_eq!(Common { size: 4 }.against(Some(Weak)), Wins);
        assert_eq!(Common { size: 4 }.against(Some(Common { size: 8 })), GivesWay);
        assert_eq!(Strong.against(Some(Common { size: 8 })), Wins);
        assert_eq!(Strong.against(Some(Strong)), Clashes);
    }
}
