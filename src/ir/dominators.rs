//! Which blocks lie on every path to which.

use super::{BlockId, Body};
use crate::support::{Id, Table};

/// The dominator tree of a body, in which a landing that no jump reaches hangs from the entry.
pub struct Dominators {
    /// For each reachable block, the places in a preorder of the tree that its subtree has.
    subtrees: Table<BlockId, Option<std::ops::Range<usize>>>,
}

/// The reachable blocks in depth-first order. All other numbers here are places in this order.
struct Search {
    blocks: Vec<BlockId>,
    parents: Vec<usize>,
    predecessors: Vec<Vec<usize>>,
}

impl Dominators {
    /// Lengauer and Tarjan's algorithm with path compression, which takes nearly linear time.
    pub fn new(body: &Body) -> Self {
        let search = Search::new(body);
        let parents = search.immediate_dominators();
        let count = parents.len();
        let mut sizes = vec![1; count];
        (1..count).rev().for_each(|node| sizes[parents[node]] += sizes[node]);
        let mut subtrees = body.blocks.map(|_| None);
        subtrees[BlockId::ENTRY] = Some(0..count);
        // The next free place in each subtree.
        let mut free = vec![1; count];
        for node in 1..count {
            let start = free[parents[node]];
            free[parents[node]] += sizes[node];
            free[node] = start + 1;
            subtrees[search.blocks[node]] = Some(start..start + sizes[node]);
        }
        Self { subtrees }
    }

    /// Whether every path to `block` goes through `dominator`, which holds if there is no path.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let Some(inner) = &self.subtrees[block] else { return true };
        self.subtrees[dominator].as_ref().is_some_and(|outer| outer.contains(&inner.start))
    }
}

impl Search {
    fn new(body: &Body) -> Self {
        let mut this = Self { blocks: Vec::new(), parents: Vec::new(), predecessors: Vec::new() };
        let mut places: Vec<Option<usize>> = vec![None; body.blocks.len()];
        for root in [BlockId::ENTRY].into_iter().chain(body.landings.values().copied()) {
            if places[root.index()].is_some() {
                continue;
            }
            let earlier = this.blocks.len();
            let mut pending = vec![(root, 0)];
            while let Some((block, from)) = pending.pop() {
                match places[block.index()] {
                    // No path from the entry leads through a landing that it never reaches.
                    Some(place) if place < earlier => {}
                    Some(place) => this.predecessors[place].push(from),
                    None => {
                        let place = *places[block.index()].insert(this.blocks.len());
                        this.blocks.push(block);
                        this.parents.push(from);
                        this.predecessors.push(vec![from]);
                        pending.extend(
                            body.blocks[block].terminator.successors().map(|next| (next, place)),
                        );
                    }
                }
            }
        }
        this
    }

    fn immediate_dominators(&self) -> Vec<usize> {
        let count = self.blocks.len();
        let identity: Vec<_> = (0..count).collect();
        let mut forest = Forest {
            ancestors: vec![None; count],
            best: identity.clone(),
            semidominators: identity,
            path: Vec::new(),
        };
        let mut dominators = vec![0; count];
        let mut waiting = vec![Vec::new(); count];
        for node in (1..count).rev() {
            for &predecessor in &self.predecessors[node] {
                let best = forest.evaluate(predecessor);
                forest.semidominators[node] =
                    forest.semidominators[node].min(forest.semidominators[best]);
            }
            waiting[forest.semidominators[node]].push(node);
            let parent = self.parents[node];
            forest.ancestors[node] = Some(parent);
            for other in std::mem::take(&mut waiting[parent]) {
                let best = forest.evaluate(other);
                dominators[other] =
                    if forest.semidominators[best] < parent { best } else { parent };
            }
        }
        for node in 1..count {
            if dominators[node] != forest.semidominators[node] {
                dominators[node] = dominators[dominators[node]];
            }
        }
        dominators
    }
}

/// The part of the search tree that has been dealt with.
struct Forest {
    ancestors: Vec<Option<usize>>,
    /// The node with the least semidominator on the way up to the ancestor.
    best: Vec<usize>,
    semidominators: Vec<usize>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    /// The node with the least semidominator between `node` and its root, without the root.
    fn evaluate(&mut self, node: usize) -> usize {
        let mut at = node;
        while let Some(ancestor) = self.ancestors[at].filter(|&it| self.ancestors[it].is_some()) {
            self.path.push((at, ancestor));
            at = ancestor;
        }
        while let Some((at, ancestor)) = self.path.pop() {
            if self.semidominators[self.best[ancestor]] < self.semidominators[self.best[at]] {
                self.best[at] = self.best[ancestor];
            }
            self.ancestors[at] = self.ancestors[ancestor];
        }
        self.best[node]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::{Block, Operand, Origin, Terminator};

    /// Whether `goal` is reached without going through `avoided`.
    fn reaches(body: &Body, goal: BlockId, avoided: BlockId) -> bool {
        let mut seen = body.blocks.map(|_| false);
        let mut pending = vec![BlockId::ENTRY];
        while let Some(block) = pending.pop() {
            if block != avoided && !std::mem::replace(&mut seen[block], true) {
                pending.extend(body.blocks[block].terminator.successors());
            }
        }
        seen[goal]
    }

    #[test]
    fn random_graphs_agree_with_the_definition() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let count = random.usize(2..16);
            let block = |_| {
                let targets =
                    (0..random.usize(1..4)).map(|_| BlockId::new(random.usize(1..count))).collect();
                let terminator = Terminator::ComputedGoto { address: Operand::int(0), targets };
                Block { operations: Vec::new(), terminator, terminator_origin: Origin::Artificial }
            };
            let body = Body { blocks: (0..count).map(block).collect(), ..Body::default() };
            let dominators = Dominators::new(&body);
            for (first, second) in
                body.blocks.ids().flat_map(|a| body.blocks.ids().map(move |b| (a, b)))
            {
                assert_eq!(
                    dominators.dominates(first, second),
                    !reaches(&body, second, first),
                    "{body:?}"
                );
            }
        }
    }
}
