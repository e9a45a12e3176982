"""What DOCX, PPTX and XLSX share: linked parts, drawings, charts and number formats."""
