//! Control-flow graphs: the blocks of the LLVM IR, and those that got no code because nothing
//! leads to them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::catalog::Catalog;
use super::excerpt::{self, Excerpt, printable};
use super::listing::{Code, Kind};
use super::llvm_ir;
use crate::ir::{BlockId, Body, Origin, Terminator};
use crate::source::{FileId, Span};

pub struct Graph {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Block {
    name: String,
    /// Each source line, as `LINE | TEXT`.
    lines: Vec<String>,
    /// Each with the condition on which it is taken, which is empty for a plain jump.
    successors: Vec<(usize, String)>,
    predecessors: BTreeSet<usize>,
    is_reachable: bool,
}

impl Graph {
    pub fn new(catalog: &Catalog, code: &Code) -> Self {
        let function = code.function.map(|key| &catalog.functions[key]);
        let span = function.and_then(|function| function.span);
        let name = printable(function.map_or(&code.symbol, |function| function.name));
        let place =
            span.map_or("the runtime".into(), |it| excerpt::file_and_line(catalog.sources, it));
        let file = span.map(|span| span.file);
        let mut graph = Self { title: format!("{name}, from {place}"), blocks: Vec::new() };
        // The first of LLVM's blocks that has code of each of ours.
        let mut indices = BTreeMap::new();
        for (index, block) in llvm_ir::blocks(code).into_iter().enumerate() {
            let trails = block.lines.iter().map(|line| line.source.trail());
            for &own in trails.clone().filter_map(<[_]>::last) {
                indices.entry(catalog.operations[own].block).or_insert(index);
            }
            let spans = trails.flat_map(|trail| trail.iter().rev()).map(|&it| catalog.span(it));
            let end = block.lines.iter().rfind(|line| line.kind == Kind::Instruction);
            let conditions =
                conditions(end.map_or("", |end| &end.code)).chain(std::iter::repeat(String::new()));
            graph.blocks.push(Block {
                name: printable(&llvm_ir::unquote(block.name)),
                lines: source_lines(catalog, spans, file),
                successors: block.successors.into_iter().zip(conditions).collect(),
                ..Block::default()
            });
        }
        if let Some(function) = function {
            graph.add_unreachable(catalog, function.body, file, indices);
        }
        graph.connect();
        graph
    }

    fn add_unreachable(
        &mut self,
        catalog: &Catalog,
        body: &Body,
        file: Option<FileId>,
        mut indices: BTreeMap<BlockId, usize>,
    ) {
        let reachable = body.reachable();
        let mut added = Vec::new();
        for (id, block) in body.blocks.iter().filter(|&(id, _)| !reachable[id]) {
            let spans =
                block.operations.iter().map(|it| it.origin).filter_map(|origin| match origin {
                    Origin::Source { span, .. } => Some(span),
                    _ => None,
                });
            let lines = source_lines(catalog, spans, file);
            if !lines.is_empty() {
                added.push(id);
                indices.insert(id, self.blocks.len());
                self.blocks.push(Block {
                    name: format!("dead.{}", added.len()),
                    lines,
                    ..Block::default()
                });
            }
        }
        let mut destinations = indices.iter().map(|(&id, &index)| (id, Some(index))).collect();
        for id in added {
            let targets = body.blocks[id].terminator.successors();
            let shown = targets.filter_map(|target| destination(body, target, &mut destinations));
            self.blocks[indices[&id]].successors = shown.map(|it| (it, String::new())).collect();
        }
    }

    fn connect(&mut self) {
        for index in 0..self.blocks.len() {
            for (successor, _) in self.blocks[index].successors.clone() {
                self.blocks[successor].predecessors.insert(index);
            }
        }
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            let block = &mut self.blocks[index];
            if !std::mem::replace(&mut block.is_reachable, true) {
                pending.extend(block.successors.iter().map(|&(successor, _)| successor));
            }
        }
    }
}

impl Block {
    fn title(&self) -> String {
        format!("{}{}", self.name, if self.is_reachable { "" } else { " (unreachable)" })
    }
}

/// The shown block that an edge to `first` leads to, past blocks that only jump on. `known` starts
/// as the shown blocks and gains every answer, so that no chain is walked twice.
fn destination(
    body: &Body,
    first: BlockId,
    known: &mut BTreeMap<BlockId, Option<usize>>,
) -> Option<usize> {
    let mut path = Vec::new();
    let mut id = first;
    while let Entry::Vacant(entry) = known.entry(id) {
        // This stands if the chain ends here, or comes back here.
        entry.insert(None);
        path.push(id);
        if let Terminator::Goto(target) = body.blocks[id].terminator {
            id = target;
        }
    }
    let found = known[&id];
    known.extend(path.into_iter().map(|id| (id, found)));
    found
}

/// When a terminator takes each of the labels that it names.
fn conditions(terminator: &str) -> impl Iterator<Item = String> {
    let words = match terminator.trim_start() {
        branch if branch.starts_with("br i1 ") => vec!["true", "false"],
        switch if switch.starts_with("switch ") => {
            let cases = switch
                .lines()
                .skip(1)
                .filter_map(|it| it.split_once(", label")?.0.rsplit(' ').next());
            std::iter::once("default").chain(cases).collect()
        }
        _ => Vec::new(),
    };
    words.into_iter().map(str::to_owned)
}

/// The lines that `spans` start on, each once, in the order that they are first met.
fn source_lines(
    catalog: &Catalog,
    spans: impl Iterator<Item = Span>,
    file: Option<FileId>,
) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let line = |span| {
        let Excerpt { line, text, .. } = Excerpt::new(catalog.sources, span);
        if file == Some(span.file) {
            format!("{line:>3} | {text}")
        } else {
            format!("{} | {text}", excerpt::file_and_line(catalog.sources, span))
        }
    };
    spans.filter(|&span| seen.insert(catalog.line(span))).map(line).collect()
}

pub fn text(graphs: &[Graph]) -> String {
    let mut text = String::new();
    let list =
        |names: Vec<String>| if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    for Graph { title, blocks } in graphs {
        let _ = writeln!(text, "{}{title}", if text.is_empty() { "" } else { "\n" });
        for block in blocks {
            let from = block.predecessors.iter().map(|&index| blocks[index].name.clone());
            let to = block.successors.iter().map(|(index, condition)| match &blocks[*index].name {
                name if condition.is_empty() => name.clone(),
                name => format!("{name} ({condition})"),
            });
            let _ = writeln!(text, "  {}", block.title());
            let _ = writeln!(text, "    predecessors: {}", list(from.collect()));
            text.extend(block.lines.iter().map(|line| format!("    {line}\n")));
            let _ = writeln!(text, "    successors: {}", list(to.collect()));
        }
    }
    text
}

/// One Graphviz graph, with a cluster for each function.
pub fn dot(graphs: &[Graph]) -> String {
    let mut text = "digraph program {\n  graph [fontname=monospace];\n".to_owned();
    text.push_str("  node [fontname=monospace, shape=box];\n  edge [fontname=monospace];\n");
    for (function, Graph { title, blocks }) in graphs.iter().enumerate() {
        let _ =
            writeln!(text, "  subgraph cluster_{function} {{\n    label=\"{}\";", escape(title));
        for (index, block) in blocks.iter().enumerate() {
            let lines = [block.title()].into_iter().chain(block.lines.iter().cloned());
            // Graphviz reads no string longer than 16 KiB, but joins them with `+`.
            let label: Vec<_> = lines.map(|line| format!("\"{}\\l\"", escape(&line))).collect();
            let style = if block.is_reachable { "" } else { ", style=dashed" };
            let _ = writeln!(text, "    b{function}_{index} [label={}{style}];", label.join(" + "));
            for (successor, condition) in &block.successors {
                let label = format!("label=\"{condition}\"{style}");
                let _ =
                    writeln!(text, "    b{function}_{index} -> b{function}_{successor} [{label}];");
            }
        }
        text.push_str("  }\n");
    }
    text + "}\n"
}

/// Graphviz reads both backslash escapes and HTML entities in a label.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
