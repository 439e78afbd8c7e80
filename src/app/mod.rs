pub(crate) struct Opening { pub(crate) scene: std::path::PathBuf, pub(crate) assignments: Vec<(String, String)> }
pub(crate) fn open(_: Opening, _: crate::GpuOptions) -> crate::Result<()> { Ok(()) }
