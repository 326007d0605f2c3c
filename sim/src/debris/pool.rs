//! The count of bodies in use, against the budgets.

use crate::design::Budgets;

/// One of the fixed pools that debris bodies come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    /// Bodies under the budgets' `large_volume`.
    Small,
    /// Walls, slabs and boulders.
    Large,
    /// Shards.
    Glass,
}

impl Pool {
    /// Every pool.
    pub const ALL: [Self; 3] = [Self::Small, Self::Large, Self::Glass];

    /// How many bodies it has, were it the only one in use.
    pub fn capacity(self, budgets: &Budgets) -> u32 {
        let own = match self {
            Self::Small => budgets.small,
            Self::Large => budgets.large,
            Self::Glass => budgets.glass,
        };
        own.min(budgets.bodies)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pools {
    pub used: [u32; 3],
    /// Something the size of a building is on its way down, and will want many bodies when it lands.
    pub expects_landing: bool,
}

impl Pools {
    pub fn room(&self, pool: Pool, budgets: &Budgets) -> u32 {
        let free = |pool: Pool| pool.capacity(budgets).saturating_sub(self.used[pool as usize]);
        // Chips and shards leave some bodies for the walls that are still to fall.
        let share = if self.expects_landing { budgets.bodies / 2 } else { budgets.bodies / 8 };
        let kept = if pool == Pool::Large { 0 } else { free(Pool::Large).min(share) };
        free(pool).min(budgets.bodies.saturating_sub(self.used.iter().sum::<u32>() + kept))
    }

    /// How many bodies chunks can still get, at best.
    pub fn most_room(&self, budgets: &Budgets) -> u32 {
        self.room(Pool::Small, budgets).max(self.room(Pool::Large, budgets))
    }

    /// So few bodies are left that things should break into large pieces only.
    pub fn is_short(&self, budgets: &Budgets) -> bool {
        self.room(Pool::Small, budgets) <= Pool::Small.capacity(budgets) / 3
    }

    /// The pool that can give a body to something that belongs in `wanted`.
    pub fn find(&self, wanted: Pool, budgets: &Budgets) -> Option<Pool> {
        let fallback = (wanted == Pool::Large).then_some(Pool::Small);
        [wanted].into_iter().chain(fallback).find(|&pool| self.room(pool, budgets) > 0)
    }

    pub fn take(&mut self, pool: Pool) {
        self.used[pool as usize] += 1;
    }

    pub fn give_back(&mut self, pool: Pool) {
        self.used[pool as usize] -= 1;
    }
}
