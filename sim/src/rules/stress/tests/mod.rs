mod beams;
mod breaking;
mod loose;
mod masonry;
mod scene;
mod solving;
