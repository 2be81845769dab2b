//! Nearly uniform elements of a group, by product replacement with an accumulator (Celler,
//! Leedham-Green, Murray, Niemeyer and O'Brien, 1995). Unlike a random walk, it mixes in a number
//! of steps that hardly depends on the puzzle's diameter.

use crate::puzzles::tws::Transform;

pub(crate) struct ProductReplacement<'a, R> {
    moduli: &'a [u8],
    pool: Vec<Transform>,
    product: Transform,
    /// The source of randomness: it gives a random number below its argument.
    below: R,
}

impl<'a, R: FnMut(usize) -> usize> ProductReplacement<'a, R> {
    /// There must be at least one generator.
    pub(crate) fn new(generators: &[Transform], moduli: &'a [u8], below: R) -> Self {
        let pool: Vec<_> = generators.iter().cycle().take(generators.len() + 10).cloned().collect();
        let steps = 16 * pool.len();
        let mut sampler = Self { moduli, pool, product: Transform::identity(moduli.len()), below };
        for _ in 0..steps {
            sampler.draw();
        }
        sampler
    }

    pub(crate) fn draw(&mut self) -> &Transform {
        let size = self.pool.len();
        let changed = (self.below)(size);
        let other = (changed + 1 + (self.below)(size - 1)) % size;
        let (first, second) =
            if (self.below)(2) == 0 { (changed, other) } else { (other, changed) };
        self.pool[changed] = self.pool[first].then(&self.pool[second], self.moduli);
        self.product = self.product.then(&self.pool[changed], self.moduli);
        &self.product
    }
}
