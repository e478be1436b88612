//! What each attribute may hold: its classes (DWARF 5, tables 7.5 and 7.6), and for an enumerated
//! one its values (sections 7.8 to 7.21).

use gimli::constants::*;

/// A set of classes.
type Classes = u8;

const ADDRESS: Classes = 1 << 0;
const BLOCK: Classes = 1 << 1;
const CONSTANT: Classes = 1 << 2;
const EXPRESSION: Classes = 1 << 3;
const FLAG: Classes = 1 << 4;
/// An offset or index into another section: `lineptr`, `loclist`, `rnglist` and their kin.
const POINTER: Classes = 1 << 5;
const REFERENCE: Classes = 1 << 6;
const STRING: Classes = 1 << 7;
const ANY: Classes = Classes::MAX;

const DYNAMIC: Classes = CONSTANT | EXPRESSION | REFERENCE;
const LOCATION: Classes = EXPRESSION | POINTER;

/// Whether `name` may have `form` in a unit of this version. A vendor's attribute may have any.
pub fn suits(name: DwAt, form: DwForm, version: u16) -> bool {
    of_attribute(name) & of_form(form, version) != 0
}

fn of_form(form: DwForm, version: u16) -> Classes {
    match form {
        DW_FORM_addr
        | DW_FORM_addrx
        | DW_FORM_addrx1
        | DW_FORM_addrx2
        | DW_FORM_addrx3
        | DW_FORM_addrx4
        | DW_FORM_GNU_addr_index => ADDRESS,
        // An expression was a block until DWARF 4, and Go's still is.
        DW_FORM_block | DW_FORM_block1 | DW_FORM_block2 | DW_FORM_block4 => BLOCK | EXPRESSION,
        DW_FORM_data4 | DW_FORM_data8 if version < 4 => CONSTANT | POINTER,
        DW_FORM_data1
        | DW_FORM_data2
        | DW_FORM_data4
        | DW_FORM_data8
        | DW_FORM_data16
        | DW_FORM_sdata
        | DW_FORM_udata
        | DW_FORM_implicit_const => CONSTANT,
        DW_FORM_exprloc => EXPRESSION,
        DW_FORM_flag | DW_FORM_flag_present => FLAG,
        DW_FORM_sec_offset | DW_FORM_loclistx | DW_FORM_rnglistx => POINTER,
        DW_FORM_ref1 | DW_FORM_ref2 | DW_FORM_ref4 | DW_FORM_ref8 | DW_FORM_ref_udata
        | DW_FORM_ref_addr | DW_FORM_ref_sig8 | DW_FORM_ref_sup4 | DW_FORM_ref_sup8
        | DW_FORM_GNU_ref_alt => REFERENCE,
        DW_FORM_string
        | DW_FORM_strp
        | DW_FORM_line_strp
        | DW_FORM_strp_sup
        | DW_FORM_strx
        | DW_FORM_strx1
        | DW_FORM_strx2
        | DW_FORM_strx3
        | DW_FORM_strx4
        | DW_FORM_GNU_str_index
        | DW_FORM_GNU_strp_alt => STRING,
        _ => ANY,
    }
}

#[rustfmt::skip]
fn of_attribute(name: DwAt) -> Classes {
    match name {
        DW_AT_low_pc | DW_AT_call_return_pc | DW_AT_call_pc => ADDRESS,
        DW_AT_high_pc | DW_AT_entry_pc => ADDRESS | CONSTANT,
        DW_AT_discr_list => BLOCK,
        DW_AT_const_value => BLOCK | CONSTANT | STRING,
        // LLVM writes a constant of more than 64 bits as a block.
        DW_AT_discr_value => BLOCK | CONSTANT,
        DW_AT_ordering | DW_AT_language | DW_AT_visibility | DW_AT_inline | DW_AT_accessibility
        | DW_AT_address_class | DW_AT_calling_convention | DW_AT_decl_column | DW_AT_decl_file
        | DW_AT_decl_line | DW_AT_encoding | DW_AT_identifier_case | DW_AT_virtuality
        | DW_AT_call_column | DW_AT_call_file | DW_AT_call_line | DW_AT_binary_scale
        | DW_AT_decimal_scale | DW_AT_decimal_sign | DW_AT_digit_count | DW_AT_endianity
        | DW_AT_string_length_bit_size | DW_AT_string_length_byte_size | DW_AT_alignment
        | DW_AT_defaulted => CONSTANT,
        DW_AT_rank => CONSTANT | EXPRESSION,
        // DWARF 6 lets the last be computed too.
        DW_AT_byte_size | DW_AT_bit_offset | DW_AT_bit_size | DW_AT_lower_bound | DW_AT_bit_stride
        | DW_AT_upper_bound | DW_AT_count | DW_AT_allocated | DW_AT_associated | DW_AT_byte_stride
        | DW_AT_data_bit_offset => DYNAMIC,
        DW_AT_default_value => CONSTANT | REFERENCE | FLAG,
        DW_AT_start_scope => CONSTANT | POINTER,
        DW_AT_call_value | DW_AT_call_target | DW_AT_call_target_clobbered
        | DW_AT_call_data_location | DW_AT_call_data_value => EXPRESSION,
        // LLVM may name a variable that holds the address.
        DW_AT_data_location => EXPRESSION | REFERENCE,
        DW_AT_location | DW_AT_return_addr | DW_AT_frame_base | DW_AT_segment | DW_AT_static_link
        | DW_AT_use_location | DW_AT_vtable_elem_location => LOCATION,
        DW_AT_data_member_location => LOCATION | CONSTANT,
        DW_AT_string_length => LOCATION | REFERENCE,
        DW_AT_is_optional | DW_AT_prototyped | DW_AT_artificial | DW_AT_declaration
        | DW_AT_external | DW_AT_variable_parameter | DW_AT_use_UTF8 | DW_AT_mutable
        | DW_AT_threads_scaled | DW_AT_explicit | DW_AT_elemental | DW_AT_pure | DW_AT_recursive
        | DW_AT_main_subprogram | DW_AT_const_expr | DW_AT_enum_class | DW_AT_reference
        | DW_AT_rvalue_reference | DW_AT_call_all_calls | DW_AT_call_all_source_calls
        | DW_AT_call_all_tail_calls | DW_AT_call_tail_call | DW_AT_noreturn | DW_AT_export_symbols
        | DW_AT_deleted => FLAG,
        DW_AT_stmt_list | DW_AT_macro_info | DW_AT_ranges | DW_AT_str_offsets_base
        | DW_AT_addr_base | DW_AT_rnglists_base | DW_AT_macros | DW_AT_loclists_base => POINTER,
        // The table makes the last an expression, against the text of section 3.4.1.
        DW_AT_sibling | DW_AT_discr | DW_AT_import | DW_AT_common_reference | DW_AT_containing_type
        | DW_AT_abstract_origin | DW_AT_base_types | DW_AT_friend | DW_AT_namelist_item
        | DW_AT_priority | DW_AT_specification | DW_AT_type | DW_AT_extension | DW_AT_small
        | DW_AT_signature | DW_AT_call_parameter | DW_AT_call_origin => REFERENCE,
        // DWARF 6 lets it be the parameter's number.
        DW_AT_object_pointer => REFERENCE | CONSTANT,
        DW_AT_name | DW_AT_comp_dir | DW_AT_producer | DW_AT_description | DW_AT_picture_string
        | DW_AT_linkage_name | DW_AT_dwo_name => STRING,
        DW_AT_trampoline => ADDRESS | FLAG | REFERENCE | STRING,
        _ => ANY,
    }
}

/// Whether `value` means something in `name`, by the standard or in the range left to vendors.
pub fn is_meaningful(name: DwAt, value: u64) -> bool {
    match name {
        DW_AT_ordering => value <= 1,
        DW_AT_virtuality | DW_AT_defaulted => value <= 2,
        DW_AT_inline | DW_AT_identifier_case => value <= 3,
        DW_AT_accessibility | DW_AT_visibility => matches!(value, 1..=3),
        DW_AT_decimal_sign => matches!(value, 1..=5),
        DW_AT_endianity => matches!(value, 0..=2 | 0x40..=0xff),
        DW_AT_calling_convention => matches!(value, 1..=5 | 0x40..=0xff),
        // DWARF 5 ends at 0x12, and the draft of 6 goes on.
        DW_AT_encoding => matches!(value, 1..=0x14 | 0x80..=0xff),
        DW_AT_alignment => value != 0,
        _ => true,
    }
}
