"""PDF: pypdf opens the file and its fonts; lines and tables are rebuilt here from where the glyphs fall."""
