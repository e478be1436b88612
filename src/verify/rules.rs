//! Every rule, with the id that users write. An id never changes once released.

/// What a rule holds the debug information against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// Itself, and the rest of the ELF file.
    Structure,
    /// The text of the source on disk.
    Source,
    /// What kaleidoc's front end makes of that source.
    Completeness,
    /// A summary of an earlier build.
    Baseline,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Tier::Structure => "structure",
            Tier::Source => "source",
            Tier::Completeness => "completeness",
            Tier::Baseline => "baseline",
        }
    }

    pub fn rules(self) -> impl Iterator<Item = Rule> {
        Rule::ALL.iter().copied().filter(move |rule| rule.tier() == self)
    }
}

macro_rules! rules {
    ($($tier:ident { $($rule:ident $id:literal $description:literal)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule {
            $($($rule,)*)*
        }

        impl Rule {
            pub const ALL: &[Rule] = &[$($(Rule::$rule,)*)*];

            pub fn id(self) -> &'static str {
                match self {
                    $($(Rule::$rule => $id,)*)*
                }
            }

            pub fn tier(self) -> Tier {
                match self {
                    $($(Rule::$rule => Tier::$tier,)*)*
                }
            }

            /// What holds when the rule passes.
            pub fn description(self) -> &'static str {
                match self {
                    $($(Rule::$rule => $description,)*)*
                }
            }
        }
    };
}

impl Rule {
    /// Those that are only as sure as the addresses are.
    pub const ON_ADDRESSES: &[Rule] = {
        use Rule::*;
        &[
            AddressRange,
            RangeNesting,
            RangeOverlap,
            FunctionExtent,
            AddressTable,
            LineCoverage,
            LocationRange,
            StaticAddress,
            UnwindCoverage,
            LinesCollapsed,
            RowOutsideFunction,
        ]
    };

    /// What a user may call it: its id, its tier, or `all`.
    pub fn names(self) -> [&'static str; 3] {
        [self.id(), self.tier().name(), "all"]
    }

    /// `None` if `word` is no rule's name.
    pub fn named(word: &str) -> Option<Vec<Rule>> {
        let named: Vec<_> =
            Rule::ALL.iter().copied().filter(|it| it.names().contains(&word)).collect();
        (!named.is_empty()).then_some(named)
    }

    /// Whether it needs a unit's entries, and not just its header and line table.
    pub fn reads_entries(self) -> bool {
        use Rule::*;
        let others = [
            NoDwarf,
            Section,
            UnitHeader,
            SupplementaryFile,
            LineProgram,
            SourceChecksum,
            ColumnBase,
            TokenStart,
        ];
        matches!(self.tier(), Tier::Structure | Tier::Source) && !others.contains(&self)
    }
}

rules! {
    Structure {
        NoDwarf "no-dwarf" "The file has DWARF, or names a separate debug file that does"
        Section "section" "Debug sections can be read, decompressed and relocated"
        UnitHeader "unit-header" "Each unit has a valid header and root entry"
        SplitUnit "split-unit" "A .dwo or .dwp file holds the unit that its skeleton names"
        SupplementaryFile "supplementary-file" "A dwz file is from the build that names it"
        EntryTree "entry-tree" "Entries decode, and form one properly ended tree"
        EntryPlace "entry-place" "Parameters, members, enumerators and calls lie in what can hold them"
        AttributeForm "attribute-form" "Attributes have a form that suits them, and occur once"
        AttributeValue "attribute-value" "Encodings and other enumerated attributes have a defined value"
        String "string" "String offsets and indices lead to a string"
        Reference "reference" "References lead to an entry of the right kind, and not in a circle"
        AddressRange "address-range" "Address ranges decode, run forwards and lie in code"
        RangeNesting "range-nesting" "A scope's code lies within its parent's"
        RangeOverlap "range-overlap" "Functions do not overlap, nor do sibling scopes"
        FunctionExtent "function-extent" "A function is as long as its ELF symbol"
        AddressTable "address-table" ".debug_aranges decodes, and covers the units it lists"
        LineProgram "line-program" "Line programs decode into ended, ascending sequences in code"
        FileIndex "file-index" "File and directory numbers are in the line table"
        LineCoverage "line-coverage" "Every function's code has line rows"
        LocationExpression "location-expression" "Locations decode and can be evaluated"
        LocationRange "location-range" "Location lists decode, and stay within their function"
        StaticAddress "static-address" "A static variable lies in the program and fits its symbol"
        StackSlot "stack-slot" "No two live variables share stack memory"
        MemberBounds "member-bounds" "Members fit in their struct or union"
        MemberOverlap "member-overlap" "Members of a struct do not overlap"
        UnwindTable "unwind-table" "Call frame information decodes, and follows the prologue"
        UnwindCoverage "unwind-coverage" "Every function's code has call frame information"
        NameIndex "name-index" ".debug_names leads to the right entries, and omits none"
        MacroInfo "macro-info" "Macro information decodes, and its files are listed and nest"
    }
    Source {
        SourceChecksum "source-checksum" "The source on disk has the recorded MD5 checksum"
        LineExists "line-exists" "Every line is in its file"
        ColumnExists "column-exists" "Every column is in its line"
        ColumnBase "column-base" "Columns count from 1"
        TokenStart "token-start" "Rows point at the start of a token, not at space or a comment"
        DeclarationName "declaration-name" "A declaration's line mentions its name"
        ParameterList "parameter-list" "What a heading lists is described as parameters, in order"
        LinesCollapsed "lines-collapsed" "A longer body's rows are not all on one line"
        RowOutsideFunction "row-outside-function" "An unoptimised function's rows lie in its body"
    }
    Completeness {
        MissingFunction "missing-function" "Every function of the source is described, on its line"
        MissingVariable "missing-variable" "Every parameter and variable is described and located"
        VariableType "variable-type" "A local variable's type has the right size, and is a float or not"
        VariableScope "variable-scope" "Each stop point sees exactly the variables in scope"
        MissingStop "missing-stop" "Every stop point of unoptimised code has its row"
    }
    Baseline {
        Regression "regression" "No function, line or variable coverage is lost since --baseline"
    }
}
