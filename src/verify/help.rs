//! What a user suffers when a rule fails, and the usual cause in a compiler.

use super::Rule;

impl Rule {
    #[rustfmt::skip]
    pub fn help(self) -> &'static str {
        use Rule::*;
        match self {
            NoDwarf => "Nothing can be debugged by source. With LLVM, a module that lacks the flag \"Debug Info Version\", or whose metadata is invalid, silently loses all of it.",
            Section => "A debugger drops a section that it cannot read. Look at the tools that ran after the compiler.",
            UnitHeader | EntryTree => "A debugger gives up on the unit, and often on those after it. Check lengths, abbreviation codes and the null entry that ends each list of children.",
            SplitUnit | SupplementaryFile => "A debugger ignores a file from another build. Rebuild both, and ship them together.",
            EntryPlace => "A debugger looks for such an entry only under its proper parent. Check the scope that it was given.",
            AttributeForm | AttributeValue => "A debugger ignores or misreads the attribute. Chapter 7 of DWARF 5 gives the classes and values of each.",
            String => "Names come out wrong or missing. Check the relocations of string offsets, and DW_AT_str_offsets_base.",
            Reference => "Types and inlined functions are lost. Check whether the offset counts from the unit or from the section.",
            AddressRange | RangeNesting | RangeOverlap | FunctionExtent => "A debugger takes code for that of another function or scope, and shows its variables. Check the labels that bound each scope.",
            AddressTable => "A debugger trusts the table, and so finds no source for the code that it omits.",
            LineProgram | FileIndex => "Breakpoints and stepping go wrong for the whole unit. Files are numbered from 0 in DWARF 5, and from 1 before.",
            LineCoverage => "A debugger cannot stop in the function by line. Give its instructions locations.",
            LocationExpression | LocationRange => "The variable shows as an error or as optimised out. Section 2.6 of DWARF 5 has the rules for locations and their lists.",
            StaticAddress => "A debugger shows other memory as the variable. Check its type's size, and the symbol in its location.",
            StackSlot => "One variable shows the other's value. Check that each declaration names its own slot, and that its type is no larger than that.",
            MemberBounds | MemberOverlap => "Members show each other's bytes. LLVM takes sizes and offsets in bits.",
            UnwindTable | UnwindCoverage => "Backtraces stop or go astray in this function. With LLVM, give it the attribute `uwtable`.",
            NameIndex => "A debugger that trusts the index does not find the name. Make the index again after any tool has changed the entries.",
            MacroInfo => "A debugger cannot expand the unit's macros.",
            SourceChecksum => "The binary is older than its source. Rebuild it.",
            LineExists | ColumnExists => "A debugger shows the wrong text, or none. Lines and columns count from 1, and within each file.",
            ColumnBase | TokenStart => "An editor marks the wrong place in the line. Columns count from 1, and 0 means unknown.",
            DeclarationName => "A debugger gives the wrong line for the declaration. The line was probably taken after the parser had moved on.",
            ParameterList => "Backtraces show the wrong arguments, and calls from the prompt pass them wrongly. With LLVM, use createParameterVariable, and number parameters from 1.",
            LinesCollapsed | RowOutsideFunction => "Stepping does not follow the source. Set the builder's location before each statement, and reset it for each function.",
            MissingFunction | MissingVariable | VariableType | VariableScope | MissingStop => "The debug information lacks or misstates something that the source requires. If the source has not changed since the build, the fault is kaleidoc's.",
            Regression => "Less can be debugged than in the baseline. If that is meant, save the baseline again with --save-baseline.",
        }
    }
}
