pub struct Importer;
