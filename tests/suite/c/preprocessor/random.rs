//! Random macros and conditions must give gcc's tokens.

use fastrand::Rng;

use super::{preprocess, tokens};
use crate::support::Sandbox;

const MACROS: usize = 7;
const PLAIN: [&str; 10] = ["x", "y", "1", "+", "-", "<", "=", "&", "\"s\\n\"", "EMPTY"];

struct Generator {
    rng: Rng,
    /// For each macro, how many parameters it has, if it is function-like.
    arities: Vec<Option<usize>>,
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    /// The last macro is variadic.
    fn definition(&mut self, number: usize) -> String {
        let Some(arity) = self.arities[number] else {
            return format!("#define M{number} {}\n", self.sequence(&[], 1));
        };
        let mut parameters = ["a", "b", "c"][..arity].to_vec();
        let mut list = parameters.join(",");
        if number == MACROS - 1 {
            parameters.push("__VA_ARGS__");
            list += ",...";
        }
        format!("#define M{number}({list}) {}\n", self.sequence(&parameters, 1))
    }

    fn sequence(&mut self, parameters: &[&str], depth: usize) -> String {
        let items = 0..self.rng.usize(..5);
        // Two words with nothing between them would be one.
        items.map(|_| self.item(parameters, depth) + self.pick(&[" ", " ", ";", "*"])).collect()
    }

    fn item(&mut self, parameters: &[&str], depth: usize) -> String {
        let number = self.rng.usize(..MACROS);
        let is_variadic = parameters.contains(&"__VA_ARGS__");
        match self.rng.u8(..12) {
            0..=2 if !parameters.is_empty() => self.pick(parameters).to_owned(),
            3 if !parameters.is_empty() => format!("#{}", self.pick(parameters)),
            4 if !parameters.is_empty() && self.rng.u8(..3) == 0 => {
                let operands = [parameters, &["M", "x", "1"]].concat();
                format!("{} ## {}", self.pick(&operands), self.pick(&operands))
            }
            5 if is_variadic && depth == 1 => {
                format!("__VA_OPT__({})", self.sequence(parameters, 0))
            }
            6 => format!("M{number}"),
            7 if depth > 0 => format!("({})", self.sequence(parameters, depth - 1)),
            8.. if depth > 0 => {
                let extra = if number == MACROS - 1 { self.rng.usize(..3) } else { 0 };
                let arguments = 0..self.arities[number].unwrap_or(1) + extra;
                let arguments: Vec<_> =
                    arguments.map(|_| self.argument(parameters, depth)).collect();
                format!("M{number}({})", arguments.join(","))
            }
            _ => self.pick(&PLAIN).to_owned(),
        }
    }

    fn argument(&mut self, parameters: &[&str], depth: usize) -> String {
        self.sequence(parameters, depth - 1).trim_end_matches([';', '*']).to_owned()
    }
}

fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let arities = (0..MACROS).map(|number| (number > 1).then(|| rng.usize(1..3))).collect();
    let mut generator = Generator { rng, arities };
    let mut text = "#define EMPTY\n".to_owned();
    text.extend((0..MACROS).map(|number| generator.definition(number)));
    text.extend((0..4).map(|_| generator.sequence(&[], 2) + ";\n"));
    text
}

#[test]
fn macros_give_what_gcc_gives() {
    let sandbox = Sandbox::new();
    let seeds = std::env::var("MACRO_SEEDS").map_or(150, |it| it.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..seeds {
        let source = program(seed);
        sandbox.write("a.c", &source);
        let expected = sandbox.run("gcc", &["-E", "-P", "a.c"]);
        let found = sandbox.kaleidoc(&["-E", "-P", "a.c"]);
        let context = format!("seed {seed}:\n{source}{}{}", expected.stderr, found.stderr);
        assert_eq!(found.status, expected.status, "{context}");
        if expected.status == Some(0) {
            assert_eq!(tokens(&found.stdout), tokens(&expected.stdout), "{context}");
            accepted += 1;
        }
    }
    assert!(accepted > seeds / 3, "only {accepted} programs were valid");
}

fn expression(rng: &mut Rng, depth: usize) -> String {
    let leaves =
        ["0", "1", "2u", "63", "-7", "'a'", "x", "0x7fffffffffffffff", "0xffffffffffffffff"];
    let operators = "+ - * << >> < > <= >= == != & | ^ && ||".split(' ').collect::<Vec<_>>();
    let form = if depth == 0 { 0 } else { rng.u8(1..9) };
    let choice = rng.usize(..);
    let mut operand = || expression(rng, depth - 1);
    match form {
        0 => leaves[choice % leaves.len()].to_owned(),
        1 => format!("{} {}", ["-", "~", "!", "+"][choice % 4], operand()),
        2 => format!("({})", operand()),
        3 => format!("({} ? {} : {})", operand(), operand(), operand()),
        4 => format!("{} {} (({}) | 1)", operand(), ["/", "%"][choice % 2], operand()),
        _ => format!("{} {} {}", operand(), operators[choice % operators.len()], operand()),
    }
}

#[test]
fn conditions_give_what_gcc_gives() {
    let mut rng = Rng::with_seed(1);
    let mut source = String::new();
    for number in 0..400 {
        let value = expression(&mut rng, 3);
        for test in ["", "< 0", "& 2", "> 100"] {
            source += &format!("#if ({value}) {test}\nline{number} __LINE__\n#endif\n");
        }
    }
    let sandbox = Sandbox::new();
    let expected = sandbox.write("a.c", source).run("gcc", &["-E", "-P", "-w", "a.c"]).success();
    assert_eq!(preprocess(&sandbox, &[]), tokens(&expected.stdout));
}
