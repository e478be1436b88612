//! Which types are compatible, and their composite (C17 6.2.7 and 6.7.6.3).

use rustc_hash::FxHashSet;

use super::*;

/// The pairs of function types found compatible so far. Typedefs let a short program name a type
/// whose tree is huge, and so each pair is compared only once.
type Settled = FxHashSet<(TypeId, TypeId)>;

impl Types {
    pub fn are_compatible(&self, left: TypeId, right: TypeId) -> bool {
        self.qualifiers(left) == self.qualifiers(right) && self.are_alike(left, right)
    }

    /// Compatible but for the outermost qualifiers.
    pub fn are_alike(&self, left: TypeId, right: TypeId) -> bool {
        self.match_up(left, right, &mut Settled::default())
    }

    fn match_up(&self, mut left: TypeId, mut right: TypeId, settled: &mut Settled) -> bool {
        while left != right {
            (left, right) = match (self.class(left), self.class(right)) {
                (Class::Pointer(a), Class::Pointer(b)) => {
                    if self.qualifiers(a) != self.qualifiers(b) {
                        return false;
                    }
                    (a, b)
                }
                (Class::Array(_, Extent::Fixed(m)), Class::Array(_, Extent::Fixed(n)))
                    if m != n =>
                {
                    return false;
                }
                (Class::Array(a, _), Class::Array(b, _)) => (a, b),
                (Class::Function(a), Class::Function(b)) => {
                    return !settled.insert((a, b))
                        || with_stack(|| self.match_functions(a, b, settled));
                }
                (a, b) => {
                    let enums = self.facts[left].enumeration.zip(self.facts[right].enumeration);
                    return a == b && enums.is_none_or(|(a, b)| a == b);
                }
            };
        }
        true
    }

    fn match_functions(&self, left: TypeId, right: TypeId, settled: &mut Settled) -> bool {
        let Some((left, right)) = self.signature(left).zip(self.signature(right)) else {
            return false;
        };
        if !self.match_up(left.result, right.result, settled) {
            return false;
        }
        if !left.is_prototyped || !right.is_prototyped {
            return self.needs_no_prototype(left) && self.needs_no_prototype(right);
        }
        let mut pairs = left.parameters.iter().zip(&right.parameters);
        left.variadic == right.variadic
            && left.parameters.len() == right.parameters.len()
            && pairs.all(|(&a, &b)| self.match_parameters(a, b, settled))
    }

    /// A transparent union, such as that of `accept`, also matches each of its members.
    fn match_parameters(&self, left: TypeId, right: TypeId, settled: &mut Settled) -> bool {
        let stands_for = |union: TypeId, other| {
            self.is_transparent(union)
                && self.members(union).iter().any(|member| self.are_alike(member.ty, other))
        };
        self.match_up(left, right, settled) || stands_for(left, right) || stands_for(right, left)
    }

    /// Whether the default argument promotions give what the function takes.
    fn needs_no_prototype(&self, signature: &Signature) -> bool {
        let is_promoted = |&ty| match self.class(ty) {
            Class::Integer(width, _) => width >= Width::Int,
            class => class != Class::Floating(Precision::Float),
        };
        !signature.variadic && signature.parameters.iter().all(is_promoted)
    }

    /// `preferred`, with the lengths and prototypes that only the compatible `other` has.
    pub fn composite(&mut self, preferred: TypeId, other: TypeId) -> TypeId {
        if preferred == other || !self.facts[preferred].is_vague {
            return preferred;
        }
        let rebuilt = with_stack(|| match (self.class(preferred), self.class(other)) {
            (Class::Pointer(a), Class::Pointer(b)) => {
                let pointee = self.composite(a, b);
                (pointee != a).then(|| self.pointer_to(pointee))
            }
            (Class::Array(a, m), Class::Array(b, n)) => {
                let element = self.composite(a, b);
                let extent = if m == Extent::Unknown { n } else { m };
                (element != a || extent != m).then(|| self.array_of(element, extent))
            }
            (Class::Function(a), Class::Function(b)) => {
                self.composite_function(a, b).filter(|&function| function != a)
            }
            _ => None,
        });
        rebuilt.map_or(preferred, |ty| self.qualified(ty, self.qualifiers(preferred)))
    }

    fn composite_function(&mut self, preferred: TypeId, other: TypeId) -> Option<TypeId> {
        let mut signature = self.signature(preferred)?.clone();
        let other = self.signature(other)?.clone();
        signature.result = self.composite(signature.result, other.result);
        if !signature.is_prototyped {
            signature = Signature { result: signature.result, ..other };
        } else {
            for (ours, theirs) in signature.parameters.iter_mut().zip(other.parameters) {
                *ours = self.composite(*ours, theirs);
            }
        }
        Some(self.intern(Type::Function(signature)))
    }

    /// Whether it is a union with the attribute `transparent_union`.
    pub fn is_transparent(&self, ty: TypeId) -> bool {
        matches!(self.class(ty), Class::Struct(id) if self.transparent_unions.contains(&id))
    }
}
