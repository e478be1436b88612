//! LLVM's optimisation remarks, with the twin's numbers and the symbols taken out of their words.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::annotate::catalog::{Catalog, FunctionKey, OperationId};
use crate::annotate::excerpt::printable;
use crate::llvm::trace;

/// The vectoriser says this after it has given its reasons.
const NOT_VECTORISED: &str = "loop not vectorized";

/// What LLVM says that does not hold for kaleidoc, and what to say in its place.
const REWORDINGS: [(&str, &str); 3] = [
    ("only vectorizing loops that explicitly request it", "that takes -O2"),
    (
        "Enable vectorization of this loop with '#pragma clang loop vectorize(enable)' \
         when compiling with -Os/-Oz",
        "-Os does not add them",
    ),
    (
        " Use #pragma clang loop distribute(enable) to allow loop distribution to attempt to isolate \
         the offending operations into a separate loop",
        "",
    ),
];

#[derive(Debug)]
pub struct Remark {
    /// It has a span.
    pub operation: OperationId,
    /// A word or two: `not inlined`.
    pub verdict: &'static str,
    pub words: String,
    /// The function that it says was inlined.
    pub inlined: Option<FunctionKey>,
}

/// The remarks made in `host`, each once.
pub fn read(catalog: &Catalog, host: FunctionKey, raw: &[trace::Remark]) -> Vec<Remark> {
    let module = catalog.functions[host].module;
    // The inliner may look at a call several times, and only its last word counts.
    let last_word: FxHashMap<_, _> =
        raw.iter().map(|remark| ((&remark.pass, remark.operation), remark)).collect();
    let has_reason = |it: &&trace::Remark| it.message != NOT_VECTORISED;
    let explained: FxHashSet<_> =
        raw.iter().filter(has_reason).map(|remark| (&remark.pass, remark.operation)).collect();
    let stands = |remark: &&trace::Remark| {
        let subject = (&remark.pass, remark.operation);
        match &*remark.pass {
            "inline" => std::ptr::eq(last_word[&subject], *remark),
            _ => has_reason(remark) || !explained.contains(&subject),
        }
    };
    let mut seen = FxHashSet::default();
    let remarks = raw.iter().filter(stands).filter_map(|remark| translate(catalog, module, remark));
    remarks.filter(|remark| seen.insert((remark.operation, remark.words.clone()))).collect()
}

fn translate(catalog: &Catalog, module: usize, remark: &trace::Remark) -> Option<Remark> {
    let operation = catalog.operation(module, remark.operation as usize)?;
    let span = catalog.operations[operation].span()?;
    // The inliner ends with the chain of calls, as numbers.
    let message = remark.message.split(" at callsite ").next()?;
    let message =
        REWORDINGS.iter().fold(message.to_owned(), |text, (old, new)| text.replace(old, new));
    let mut functions = Vec::new();
    let word = |word: &str| {
        let symbol = word.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
        if let Some(function) = symbol.and_then(|it| catalog.function_with_symbol(module, it)) {
            functions.push(function);
            return catalog.functions[function].name.to_owned();
        }
        let Some(place) = location(catalog, word) else { return word.to_owned() };
        match catalog.operations[place].span() {
            Some(other) => catalog.line(other).words(catalog.sources, Some(span.file)),
            None => "no line".to_owned(),
        }
    };
    let words: Vec<_> = message.split_whitespace().map(word).collect();
    // The user wrote nothing of the runtime.
    if functions.iter().any(|&function| catalog.functions[function].span.is_none()) {
        return None;
    }
    Some(Remark {
        operation,
        verdict: verdict(remark),
        words: printable(&words.join(" ")),
        inlined: functions.first().copied().filter(|_| remark.is_success),
    })
}

/// Reads `MODULE:NUMBER:COLUMN`.
fn location(catalog: &Catalog, word: &str) -> Option<OperationId> {
    let [module, number, _] = word.split(':').collect::<Vec<_>>()[..] else { return None };
    catalog.operation(module.parse().ok()?, number.parse().ok()?)
}

fn verdict(remark: &trace::Remark) -> &'static str {
    match (&*remark.pass, remark.is_success) {
        ("inline", true) => "inlined",
        ("inline", false) => "not inlined",
        (_, true) if remark.message.starts_with("interleaved") => "interleaved",
        ("loop-vectorize" | "slp-vectorizer", true) => "vectorised",
        ("loop-vectorize", false) if remark.message.contains("interleav") => "not interleaved",
        ("loop-vectorize", false) => "not vectorised",
        ("loop-unroll", _) => "unrolled",
        ("loop-delete", _) => "loop deleted",
        ("tailcallelim", _) => "made a loop",
        _ => "loop replaced",
    }
}
