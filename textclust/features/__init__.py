"""Documents to rows: tokenizers, vocabulary, sentence embeddings and photo histograms."""
