//! libm's functions from floats to a float, for constants and for the interpreter.
//!
//! The standard library calls the system's libm where it has the function, which is what a compiled
//! program does. The `libm` crate stands in for the rest.

/// The result of `name`, or `None` if there is no such function with that many arguments.
pub fn call(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match *arguments {
        [x] => unary(name)?(x),
        [x, y] => binary(name)?(x, y),
        [x, y, z] if name == "fma" => x.mul_add(y, z),
        _ => return None,
    })
}

fn unary(name: &str) -> Option<fn(f64) -> f64> {
    Some(match name {
        "acos" => f64::acos,
        "acosh" => libm::acosh,
        "asin" => f64::asin,
        "asinh" => libm::asinh,
        "atan" => f64::atan,
        "atanh" => libm::atanh,
        "cbrt" => f64::cbrt,
        "ceil" => f64::ceil,
        "cos" => f64::cos,
        "cosh" => f64::cosh,
        "erf" => libm::erf,
        "erfc" => libm::erfc,
        "exp" => f64::exp,
        "exp10" => libm::exp10,
        "exp2" => f64::exp2,
        "expm1" => f64::exp_m1,
        "fabs" => f64::abs,
        "floor" => f64::floor,
        "j0" => libm::j0,
        "j1" => libm::j1,
        "lgamma" => libm::lgamma,
        "log" => f64::ln,
        "log10" => f64::log10,
        "log1p" => f64::ln_1p,
        "log2" => f64::log2,
        "logb" => |x| if x.is_finite() && x != 0.0 { libm::ilogb(x).into() } else { x.abs().ln() },
        "nearbyint" | "rint" => f64::round_ties_even,
        "round" => f64::round,
        "sin" => f64::sin,
        "sinh" => f64::sinh,
        "sqrt" => f64::sqrt,
        "tan" => f64::tan,
        "tanh" => f64::tanh,
        "tgamma" => libm::tgamma,
        "trunc" => f64::trunc,
        "y0" => libm::y0,
        "y1" => libm::y1,
        _ => return None,
    })
}

fn binary(name: &str) -> Option<fn(f64, f64) -> f64> {
    Some(match name {
        "atan2" => f64::atan2,
        "copysign" => f64::copysign,
        "fdim" => libm::fdim,
        "fmax" => f64::max,
        "fmin" => f64::min,
        "fmod" => |x, y| x % y,
        "hypot" => f64::hypot,
        "nextafter" => libm::nextafter,
        "pow" => f64::powf,
        "remainder" => libm::remainder,
        _ => return None,
    })
}
