mod editing;
mod explaining;
mod reloading;
mod saving;
mod viewing;
mod whole_loop;
