pub fn launch(_: Option<std::path::PathBuf>) -> Result<(), topple_sim::text::Diagnostic> {
    Ok(())
}
