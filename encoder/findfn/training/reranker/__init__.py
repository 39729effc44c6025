"""`findfn train reranker`: fine-tune a small BERT or RoBERTa, and export it in int8."""
