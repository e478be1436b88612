//! The functions of the C library whose types are known without a header: as `__builtin_memcpy`,
//! and when old C calls one that it has not declared.

use super::*;
use crate::c::ast::FloatName;
use crate::ir::{Signature, Signedness, Type, Width};

/// Each shape gives the result and then the parameters, one letter for each; see `type_for`.
const FUNCTIONS: &[(&str, &str)] = &[
    ("v", "abort"),
    ("vi", "exit _exit _Exit"),
    (
        "ii",
        "abs putchar toascii tolower toupper isalnum isalpha isascii isblank iscntrl isdigit \
            isgraph islower isprint ispunct isspace isupper isxdigit",
    ),
    ("ll", "labs imaxabs"),
    ("LL", "llabs"),
    ("pz", "malloc"),
    ("pzz", "calloc aligned_alloc"),
    ("ppz", "realloc"),
    ("vp", "free"),
    ("vpp", "__clear_cache"),
    ("vpz", "bzero"),
    ("vPpz", "bcopy"),
    ("ppPz", "memcpy memmove mempcpy"),
    ("ppPzz", "__memcpy_chk __memmove_chk __mempcpy_chk"),
    ("ppiz", "memset"),
    ("ppizz", "__memset_chk"),
    ("pPiz", "memchr"),
    ("iPPz", "memcmp bcmp"),
    ("zS", "strlen"),
    ("zSz", "strnlen"),
    ("zSS", "strspn strcspn"),
    ("iS", "puts"),
    ("iSS", "strcmp strcasecmp"),
    ("iSSz", "strncmp strncasecmp"),
    ("sS", "strdup"),
    ("sSz", "strndup"),
    ("sSi", "strchr strrchr index rindex"),
    ("sSS", "strstr strpbrk"),
    ("ssS", "strcpy stpcpy strcat"),
    ("ssSz", "strncpy stpncpy strncat __strcpy_chk __stpcpy_chk __strcat_chk"),
    ("ssSzz", "__strncpy_chk __stpncpy_chk __strncat_chk"),
    ("iS.", "printf"),
    ("ipS.", "fprintf"),
    ("isS.", "sprintf"),
    ("iszS.", "snprintf"),
    ("iSa", "vprintf"),
    ("ipSa", "vfprintf"),
    ("isSa", "vsprintf"),
    ("iszSa", "vsnprintf"),
    ("isizS.", "__sprintf_chk"),
    ("iszizS.", "__snprintf_chk"),
    ("isizSa", "__vsprintf_chk"),
    ("iszizSa", "__vsnprintf_chk"),
    ("iip", "fputc putc"),
    ("iSp", "fputs"),
    ("zPzzp", "fwrite"),
];

/// Each of these also has forms that end in `f` and in `l`.
const MATHEMATICAL: &[(&str, &str)] = &[
    (
        "FF",
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs \
            floor lgamma log log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh \
            tgamma trunc",
    ),
    ("FFF", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"),
    ("FFFF", "fma"),
    ("FFi", "ldexp scalbn"),
    ("FFl", "scalbln"),
    ("FFI", "frexp"),
    ("FFFI", "remquo"),
    ("FFG", "modf"),
    ("iF", "ilogb"),
    ("lF", "lrint lround"),
    ("LF", "llrint llround"),
    ("FC", "cabs carg cimag creal"),
    (
        "CC",
        "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh csqrt \
            ctan ctanh",
    ),
    ("CCC", "cpow"),
];

fn shape_of(name: &str) -> Option<(&'static str, FloatName)> {
    let find = |table: &[(&'static str, &str)], name: &str| {
        let row = table.iter().find(|(_, names)| names.split_whitespace().any(|it| it == name));
        row.map(|&(shape, _)| shape)
    };
    let plain = find(FUNCTIONS, name).map(|shape| (shape, FloatName::Double));
    plain.or_else(|| floating::in_family(name, |name| find(MATHEMATICAL, name)))
}

pub fn has(name: &str) -> bool {
    shape_of(name).is_some()
}

impl Checker<'_> {
    pub(in crate::c::check) fn library_type(&mut self, name: &str) -> Option<TypeId> {
        let (shape, float) = shape_of(name)?;
        let letters = shape.trim_end_matches('.');
        let mut parameters: Vec<_> = letters.chars().map(|it| self.type_for(it, float)).collect();
        let result = parameters.remove(0);
        let signature =
            Signature { parameters, result, variadic: letters != shape, is_prototyped: true };
        Some(self.env.types.intern(Type::Function(signature)))
    }

    fn type_for(&mut self, letter: char, float: FloatName) -> TypeId {
        let types = &mut self.env.types;
        let precision = float.precision(types.target);
        let pointee = match letter {
            'v' => return TypeId::VOID,
            'i' => return TypeId::INT,
            'l' => return types.long,
            'L' => return types.integer(Width::LongLong, Signedness::Signed),
            'z' => return types.size,
            'a' => return types.va_list_parameter(),
            'F' => return types.floating(precision),
            'C' => return types.complex(precision),
            'p' => TypeId::VOID,
            'P' => types.qualified(TypeId::VOID, Qualifiers::CONST),
            's' => types.char,
            'S' => types.qualified(types.char, Qualifiers::CONST),
            'I' => TypeId::INT,
            'G' => types.floating(precision),
            _ => unreachable!("no shape has the letter {letter}"),
        };
        types.pointer_to(pointee)
    }

    /// The function that a name such as `__builtin_memcpy` stands for.
    pub(in crate::c::check) fn library_builtin(&mut self, name: Identifier) -> Option<NodeId> {
        self.library_function(self.names[name.name].strip_prefix("__builtin_")?, name.span)
    }

    fn library_function(&mut self, symbol: &str, span: Span) -> Option<NodeId> {
        let ty = self.library_type(symbol)?;
        let id = self.env.output.library_function(symbol, self.env.types.signature(ty)?.clone());
        self.env.output.functions[id].behaviour.never_returns =
            matches!(symbol, "abort" | "exit" | "_exit" | "_Exit");
        Some(self.object_at(NodeKind::Address(ir::Symbol::Function(id), 0), ty, span))
    }

    pub(in crate::c::check) fn library_call(
        &mut self,
        symbol: &str,
        arguments: &[NodeId],
        span: Span,
    ) -> Checked<NodeId> {
        let function = self.library_function(symbol, span)?;
        let function = self.value_of(function)?;
        self.call_with(function, None, arguments.iter().copied().map(Some).collect(), span)
    }
}
