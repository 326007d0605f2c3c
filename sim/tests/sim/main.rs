//! `topple-sim` as a game sees it.

mod blasts;
mod bonds;
mod budgets;
mod captures;
mod contacts;
mod debris;
mod effects;
mod files;
mod forging;
mod game;
mod instances;
mod islands;
mod layouts;
mod materials;
mod meshes;
mod paint;
mod parts;
mod rules;
mod scenarios;
mod scenes;
mod shots;
mod soak;
mod solids;
mod support;
mod tools;
mod voxels;
