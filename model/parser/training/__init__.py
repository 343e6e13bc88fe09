"""Parser training by distillation: a teacher is trained on treebanks and labels a corpus for a smaller student."""
