//! Saved damage.

use super::{Destruction, Input};
use crate::api::ruin::{LoadError, Save};
use crate::runtime::physics::Physics;

impl Destruction {
    /// The damage as it is now. Projectiles, energy sums and the reasons why pieces fell are left out.
    pub fn save(&self) -> Save {
        Save::of(self.site())
    }

    /// Puts every building in the state that the save has, and stands the others again. Pieces get the ids that they had.
    ///
    /// The next step lists what has changed in [`moved`](Self::moved), and rapier's queries see it after that step.
    pub fn load<'a>(&mut self, physics: impl Into<Physics<'a>>, save: &Save) -> Result<(), LoadError> {
        let (found, physics) = (save.find(self.site())?, &mut physics.into());
        Save::touched(self.site()).into_iter().for_each(|id| self.reset(&mut *physics, id));
        self.journal(Input::Guest);
        save.restore(self.site_mut(), physics, &found);
        Ok(())
    }
}
