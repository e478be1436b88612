//! The attributes that are known by name. One that changes what a program means is honoured or
//! refused, and never dropped.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeKind {
    Alias,
    /// `_Alignas`, which is written where an attribute can be.
    Alignas,
    Aligned,
    AlwaysInline,
    Cleanup,
    Cold,
    Common,
    Const,
    Constructor,
    Destructor,
    Format,
    GnuInline,
    Mode,
    NoCommon,
    NoInline,
    NoReturn,
    NoSanitize,
    NoSanitizeAddress,
    NoSanitizeUndefined,
    NoStackProtector,
    Optimize,
    OptNone,
    Packed,
    Pure,
    ReturnsTwice,
    Section,
    Target,
    TransparentUnion,
    Unused,
    Used,
    VectorSize,
    Visibility,
    Weak,
    /// It only asks for warnings, or allows an optimisation.
    Advice,
    Unsupported,
}

const ADVICE: &str = "access alloc_align alloc_size artificial assume assume_aligned cdecl \
    counted_by deprecated designated_init error externally_visible fallthrough fd_arg fd_arg_read \
    fd_arg_write flag_enum flatten format_arg gcc_struct hot leaf malloc may_alias \
    no_icf no_instrument_function no_profile_instrument_function no_reorder \
    no_sanitize_coverage no_sanitize_memory no_sanitize_thread no_split_stack noclone nodiscard \
    nonnull nonstring noplt nothrow null_terminated_string_arg regparm reproducible \
    returns_nonnull sentinel stdcall strict_flex_array sysv_abi tainted_args tls_model unavailable \
    uninitialized unsequenced warn_if_not_aligned warn_unused_result warning";

const UNSUPPORTED: &str = "address_space copy ext_vector_type force_align_arg_pointer hardbool \
    ifunc interrupt ms_abi ms_struct musttail naked no_caller_saved_registers noinit overloadable \
    patchable_function_entry persistent preserve_all preserve_most preserve_none regcall retain \
    scalar_storage_order stack_protect symver target_clones vectorcall weakref zero_call_used_regs";

/// `name` without the underscores of `__name__`.
pub fn bare(name: &str) -> &str {
    name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)
}

impl AttributeKind {
    pub fn of(name: &str) -> Option<Self> {
        let name = bare(name);
        let is_among = |names: &str| names.split(' ').any(|it| it == name);
        Some(match name {
            // System headers put these on nearly every function.
            "nothrow" | "leaf" | "nonnull" => Self::Advice,
            "alias" => Self::Alias,
            "aligned" => Self::Aligned,
            "always_inline" => Self::AlwaysInline,
            "cleanup" => Self::Cleanup,
            "cold" => Self::Cold,
            "common" => Self::Common,
            "const" => Self::Const,
            "constructor" => Self::Constructor,
            "destructor" => Self::Destructor,
            "format" => Self::Format,
            "gnu_inline" => Self::GnuInline,
            "mode" => Self::Mode,
            "nocommon" => Self::NoCommon,
            "noinline" | "noipa" => Self::NoInline,
            "noreturn" | "_Noreturn" => Self::NoReturn,
            "no_sanitize" => Self::NoSanitize,
            "no_sanitize_address" | "no_address_safety_analysis" => Self::NoSanitizeAddress,
            "no_sanitize_undefined" => Self::NoSanitizeUndefined,
            "no_stack_protector" => Self::NoStackProtector,
            "optimize" => Self::Optimize,
            "optnone" => Self::OptNone,
            "packed" => Self::Packed,
            "pure" => Self::Pure,
            "returns_twice" => Self::ReturnsTwice,
            "section" => Self::Section,
            "target" => Self::Target,
            "transparent_union" => Self::TransparentUnion,
            "unused" | "maybe_unused" => Self::Unused,
            "used" => Self::Used,
            "vector_size" => Self::VectorSize,
            "visibility" => Self::Visibility,
            "weak" => Self::Weak,
            _ if is_among(ADVICE) => Self::Advice,
            _ if is_among(UNSUPPORTED) => Self::Unsupported,
            _ => return None,
        })
    }
}

/// `__has_attribute`. A vector type can be declared, but a program that asks wants to use one.
pub fn has_attribute(name: &str) -> bool {
    !matches!(
        AttributeKind::of(name),
        None | Some(AttributeKind::Unsupported | AttributeKind::VectorSize)
    )
}

/// `__has_c_attribute`: the date of a standard attribute, or 1 for one of GNU's.
pub fn has_c_attribute(name: &str) -> Option<u32> {
    if let Some((prefix, name)) = name.split_once("::") {
        return (bare(prefix) == "gnu" && has_attribute(name)).then_some(1);
    }
    let is_standard = matches!(
        bare(name),
        "deprecated"
            | "fallthrough"
            | "maybe_unused"
            | "nodiscard"
            | "noreturn"
            | "_Noreturn"
            | "reproducible"
            | "unsequenced"
    );
    is_standard.then_some(202311)
}
