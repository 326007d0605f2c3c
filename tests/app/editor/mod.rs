mod editing;
mod reloading;
mod saving;
mod viewing;
mod whole_loop;
