//! Writes C programs with no undefined or unspecified behaviour, to test types, conversions, constant
//! folding, layout and initialisers. A seed always gives the same program.
//!
//! Operands are reduced where an operator could overflow, and only statements have effects.

use fastrand::Rng;

const INTEGERS: [&str; 12] = [
    "char",
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
    "enum level",
];
const CONSTANTS: [&str; 16] = [
    "0",
    "1",
    "(-1)",
    "127",
    "128",
    "0xff",
    "32768",
    "'\\200'",
    "2147483647",
    "0x80000000",
    "4294967296",
    "1u",
    "5L",
    "0xfffffffffffffffe",
    "HIGH",
    "sizeof(short)",
];

enum Shape {
    Integer(&'static str),
    Array(Box<Shape>, usize),
    Struct(Vec<Shape>),
}

impl Shape {
    fn declare(&self, declarator: &str) -> String {
        match self {
            Shape::Integer(name) => format!("{name} {declarator}"),
            Shape::Array(element, length) => element.declare(&format!("{declarator}[{length}]")),
            Shape::Struct(members) => {
                let members =
                    members.iter().enumerate().map(|(at, it)| it.declare(&format!("m{at}")) + "; ");
                format!("struct {{ {}}} {declarator}", members.collect::<String>())
            }
        }
    }

    /// Each member or element, with its designator.
    fn parts(&self) -> Vec<(String, &Shape)> {
        match self {
            Shape::Integer(_) => Vec::new(),
            Shape::Array(element, length) => {
                (0..*length).map(|at| (format!("[{at}]"), &**element)).collect()
            }
            Shape::Struct(members) => {
                members.iter().enumerate().map(|(at, it)| (format!(".m{at}"), it)).collect()
            }
        }
    }

    fn scalars(&self, name: &str) -> Vec<String> {
        match self {
            Shape::Integer(_) => vec![name.to_owned()],
            _ => self
                .parts()
                .iter()
                .flat_map(|(step, part)| part.scalars(&format!("{name}{step}")))
                .collect(),
        }
    }
}

struct Generator {
    rng: Rng,
    /// The integer objects in scope. With none, expressions are constant.
    objects: Vec<String>,
    names: usize,
}

pub fn program(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), objects: Vec::new(), names: 0 };
    let mut text = "int printf(const char *, ...);\nenum level { LOW, HIGH = 9 };\n".to_owned();
    let (declarations, objects): (String, Vec<_>) = (0..8).map(|_| generator.declaration()).unzip();
    text += &declarations;
    generator.objects = objects.concat();
    let mut main: String = generator.objects.iter().map(|it| show(it)).collect();
    for number in 0..4 {
        let outer = generator.objects.len();
        let arguments: Vec<_> = (0..8).map(|_| generator.expression(1)).collect();
        let parameters: Vec<_> =
            (0..8).map(|at| format!("{} p{at}", generator.pick(&INTEGERS))).collect();
        generator.objects.extend((0..8).map(|at| format!("p{at}")));
        text += &format!("{} f{number}({}) {{\n", generator.pick(&INTEGERS), parameters.join(", "));
        text += &format!("{}return {};\n}}\n", generator.block(2, false), generator.expression(2));
        generator.objects.truncate(outer);
        // In a statement of its own, since the call changes globals.
        main += &format!("printf(\"%ld\\n\", (long)f{number}({}));\n", arguments.join(", "));
    }
    main.extend(generator.objects.iter().map(|it| show(it)));
    format!("{text}int main(void) {{\n{main}return {} & 127;\n}}\n", generator.expression(2))
}

fn show(value: &str) -> String {
    format!("printf(\"%zu %d %ld\\n\", sizeof({value}), ({value}) * 0 - 1 < 0, (long)({value}));\n")
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn object(&mut self) -> String {
        // Favour what was declared last.
        let count = self.objects.len();
        self.objects[self.rng.usize(..count).max(self.rng.usize(..count))].clone()
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.rng.u8(..4) {
                0 | 1 if !self.objects.is_empty() => self.object(),
                2 => self.rng.u32(..100_000).to_string(),
                _ => self.pick(&CONSTANTS).to_owned(),
            };
        }
        let depths = [depth - 1, self.rng.u32(..depth), self.rng.u32(..depth)];
        let [a, b, c] = depths.map(|depth| self.expression(depth));
        match self.rng.u8(..13) {
            0 => format!("({a} % 1000 {} {b} % 1000)", self.pick(&["+", "-"])),
            1 => format!("(({a} % 1000) * (short){b})"),
            2 => format!("((unsigned long){a} {} {b})", self.pick(&["+", "-", "*"])),
            3 => format!(
                "({a} {} (({b} & 63) {}))",
                self.pick(&["/", "%"]),
                self.pick(&["+ 1", "- 70"])
            ),
            4 => format!(
                "({a} {} {b} {} {c})",
                self.pick(&["&", "|", "^"]),
                self.pick(&["&", "|", "^", "<", "=="])
            ),
            5 => format!("(({a} & 255) << ({b} & 15))"),
            6 => format!("({a} >> ({b} & 31))"),
            7 => format!("({a} {} {b})", self.pick(&["<", "<=", ">", ">=", "==", "!="])),
            8 => format!("({a} {} {b} {} {c})", self.pick(&["&&", "||"]), self.pick(&["&&", "||"])),
            9 => format!("({a} ? {b} : {c})"),
            10 => format!("({}({a} / 2))", self.pick(&["-", "+", "~", "!"])),
            11 if !self.objects.is_empty() => {
                let float = self.pick(&["float", "double"]);
                let operator = self.pick(&["+", "-", "*", "<"]);
                format!(
                    "((long)((({float}){a} / 4096 {operator} (signed char){b}) / 0.7{}))",
                    self.pick(&["", "f"])
                )
            }
            _ => format!("(({}){a})", self.pick(&INTEGERS)),
        }
    }

    fn shape(&mut self, depth: u32) -> Shape {
        match self.rng.u8(..3) {
            0 if depth > 0 => Shape::Array(self.shape(depth - 1).into(), self.rng.usize(1..4)),
            1 if depth > 0 => {
                Shape::Struct((0..self.rng.u8(1..4)).map(|_| self.shape(depth - 1)).collect())
            }
            _ => Shape::Integer(self.pick(&INTEGERS)),
        }
    }

    /// Its items come in order, with or without braces, or else each with a designator.
    fn initializer(&mut self, shape: &Shape) -> String {
        let mut parts = shape.parts();
        if parts.is_empty() {
            return self.expression(3);
        }
        let is_designated = self.rng.u8(..3) == 0;
        if is_designated {
            self.rng.shuffle(&mut parts);
        }
        parts.truncate(self.rng.usize(1..=parts.len() + 1));
        let items = parts.iter().map(|(designator, part)| {
            let item = match self.rng.bool() {
                true => self.initializer(part),
                false => part
                    .scalars("")
                    .iter()
                    .map(|_| self.expression(1))
                    .collect::<Vec<_>>()
                    .join(", "),
            };
            if is_designated { format!("{designator} = {item}") } else { item }
        });
        format!("{{{}}}", items.collect::<Vec<_>>().join(", "))
    }

    /// The text, and the objects that it declares.
    fn declaration(&mut self) -> (String, Vec<String>) {
        let name = self.name();
        let shape = self.shape(3);
        (
            format!("{} = {};\n", shape.declare(&name), self.initializer(&shape)),
            shape.scalars(&name),
        )
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        let outer = self.objects.len();
        let statements: String =
            (0..self.rng.u8(3..7)).map(|_| self.statement(depth, in_loop)).collect();
        self.objects.truncate(outer);
        format!("{{\n{statements}}}\n")
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        let target = self.object();
        let value = self.expression(3);
        let name = self.name();
        match self.rng.u8(..if depth == 0 { 7 } else { 12 }) {
            0 => {
                let (text, objects) = self.declaration();
                let shown: String = objects.iter().map(|it| show(it)).collect();
                self.objects.extend(objects);
                text + &shown
            }
            1 => format!("*&{target} = {value};\n"),
            2 => format!("{target} {}= {value};\n{}", self.pick(&["&", "|", "^"]), show(&target)),
            3 => format!(
                "{target} {}= ({value} & 15) + 1;\n{}",
                self.pick(&["/", "%", ">>"]),
                show(&target)
            ),
            4 => format!(
                "{target} {}= (unsigned long){value};\n{}",
                self.pick(&["+", "-", "*"]),
                show(&target)
            ),
            5 if in_loop => format!("if ({value}) {};\n", self.pick(&["break", "continue"])),
            5 | 6 => show(&value),
            7 => format!(
                "if ({value}) {}else {}",
                self.block(depth - 1, in_loop),
                self.block(depth - 1, in_loop)
            ),
            8 => format!(
                "for (int {name} = 0; {name} < 3; {name}++) {}",
                self.block(depth - 1, true)
            ),
            9 => format!(
                "char {name} = 2;\ndo {}while ({name}-- && {value});\n",
                self.block(depth - 1, true)
            ),
            10 => {
                format!("if ({value}) goto {name};\n{}{name}:;\n", self.block(depth - 1, in_loop))
            }
            _ => {
                let [a, b, c] = [(); 3].map(|()| self.block(depth - 1, in_loop));
                format!(
                    "switch ({value} % 3) {{\ncase 0: {a}default: {b}break;\ncase -1: case 2: {c}}}\n"
                )
            }
        }
    }
}
