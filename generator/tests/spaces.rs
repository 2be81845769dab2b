//! Both forms of a space against Bellman-Ford, and the prover against wrong tables.

use patdb_generator::{
    Assurance, BlockSpace, Encoding, Error, Frontier, Monitor, Space, UNREACHABLE, count_blocks,
    fill_blocks, fill_distances, prove,
};
use proptest::prelude::*;

/// One-way moves with costs, 0 among them.
#[derive(Debug)]
struct Graph {
    size: u64,
    goals: Vec<u64>,
    moves: Vec<(u64, u64, u8)>,
}

impl Space for Graph {
    fn size(&self) -> u64 {
        self.size
    }
    fn goals(&self, visit: impl FnMut(u64)) {
        self.goals.iter().copied().for_each(visit);
    }
    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        self.moves.iter().filter(|m| m.0 == index).for_each(|m| visit(m.1, m.2));
    }
    fn predecessors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        self.moves.iter().filter(|m| m.1 == index).for_each(|m| visit(m.0, m.2));
    }
}

/// The same graph, promising that every move costs 1.
struct Unweighted<'a>(&'a Graph);

impl Space for Unweighted<'_> {
    const UNIT_COSTS: bool = true;

    fn size(&self) -> u64 {
        self.0.size
    }
    fn goals(&self, visit: impl FnMut(u64)) {
        Space::goals(self.0, visit);
    }
    fn successors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.0.successors(index, visit);
    }
    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.0.predecessors(index, visit);
    }
}

/// Eight states to a block, ignoring costs.
impl BlockSpace for Graph {
    fn blocks(&self) -> usize {
        self.size as usize / 8
    }
    fn states(&self, _: usize) -> u64 {
        8
    }
    fn words(&self, _: usize) -> usize {
        1
    }
    fn goals(&self, mut visit: impl FnMut(usize, usize)) {
        self.goals.iter().for_each(|&goal| visit(goal as usize / 8, goal as usize % 8));
    }
    fn gather(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        _: &[u64],
        reached: &mut [u64],
        _: &mut Vec<u64>,
    ) -> bool {
        for &(from, to, _) in self.moves.iter().filter(|m| m.0 / 8 == block as u64) {
            let bit = frontier.block(to as usize / 8).map_or(0, |words| words[0] >> (to % 8) & 1);
            reached[0] |= bit << (from % 8);
        }
        reached[0] != 0
    }
    fn bytes(&self, _: usize) -> usize {
        8
    }
    fn max_distance(&self) -> u32 {
        254
    }
    fn record(&self, _: usize, distance: u32, fresh: &[u64], bytes: &mut [u8]) {
        (0..8).filter(|bit| fresh[0] >> bit & 1 == 1).for_each(|bit| bytes[bit] = distance as u8);
    }
}

fn graphs(costs: std::ops::Range<u8>) -> impl Strategy<Value = Graph> {
    let moves = prop::collection::vec((0..32u64, 0..32u64, costs), 0..90);
    (prop::collection::vec(0..32u64, 1..3), moves).prop_map(|(goals, moves)| Graph {
        size: 32,
        goals,
        moves,
    })
}

fn bellman_ford(graph: &Graph) -> Vec<u8> {
    let mut distances = vec![UNREACHABLE; graph.size as usize];
    graph.goals.iter().for_each(|&goal| distances[goal as usize] = 0);
    for &(from, to, cost) in (0..graph.size).flat_map(|_| &graph.moves) {
        let route = distances[to as usize].saturating_add(cost);
        distances[from as usize] = distances[from as usize].min(route);
    }
    distances
}

fn path(size: u64) -> Graph {
    Graph { size, goals: vec![0], moves: (1..size).map(|index| (index, index - 1, 1)).collect() }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_simple_form_finds_cheapest_routes(graph in graphs(0..5)) {
        let mut distances = vec![0; 32];
        let counts = fill_distances(&graph, &mut distances, &Monitor::default()).unwrap();
        prop_assert_eq!(&distances, &bellman_ford(&graph));
        prop_assert_eq!(counts, Encoding::Byte.count(&distances, 32));
    }

    #[test]
    fn the_forms_for_unit_costs_find_shortest_routes(graph in graphs(1..2)) {
        let (mut distances, monitor) = (vec![UNREACHABLE; 32], Monitor::default());
        let counts = fill_blocks(&graph, &mut distances, &monitor).unwrap();
        prop_assert_eq!(&distances, &bellman_ford(&graph));
        prop_assert_eq!(&counts, &Encoding::Byte.count(&distances, 32));
        prop_assert_eq!(&counts, &fill_distances(&Unweighted(&graph), &mut distances, &monitor).unwrap());
        prop_assert_eq!(&distances, &bellman_ford(&graph));
        prop_assert_eq!(counts, count_blocks(&graph, u32::MAX, &monitor, &mut |_| {}).unwrap());
    }

    #[test]
    fn the_prover_accepts_just_the_right_table(graph in graphs(0..3), entry in 0..32usize, wrong in prop_oneof![0..9u8, Just(UNREACHABLE)]) {
        let mut distances = bellman_ford(&graph);
        let proof = |table: &[u8]| prove(&graph, |at| Encoding::Byte.read(table, at), &Monitor::default());
        prop_assert_eq!(proof(&distances).unwrap(), Assurance::Proved);
        prop_assume!(distances[entry] != wrong);
        distances[entry] = wrong;
        prop_assert!(matches!(proof(&distances), Err(Error::Disproved(_))));
    }
}

#[test]
fn a_ring_of_free_moves_cannot_vouch_for_itself() {
    let graph = Graph { size: 3, goals: vec![0], moves: vec![(1, 2, 0), (2, 1, 0), (1, 0, 5)] };
    let proof = prove(&graph, |index| Some([0, 2, 2][index as usize]), &Monitor::default());
    assert!(matches!(proof, Err(Error::Disproved(_))));
}

#[test]
fn a_distance_that_does_not_fit_is_an_error() {
    let monitor = Monitor::default();
    assert_eq!(fill_distances(&path(255), &mut [0; 255], &monitor).unwrap(), [1; 255]);
    let overflows = |result| matches!(result, Err(Error::Overflow { limit: 254 }));
    assert!(overflows(fill_distances(&path(256), &mut [0; 256], &monitor)));
    assert!(overflows(fill_distances(&Unweighted(&path(256)), &mut [0; 256], &monitor)));
    assert!(overflows(fill_blocks(&path(256), &mut [0; 256], &monitor)));
    assert!(matches!(Encoding::Nibble.pack(&[15], &mut [0]), Err(Error::Overflow { limit: 14 })));
}
