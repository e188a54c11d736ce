# US dollars per million tokens. A key matches the model ids that contain it,
# and the longest match wins.
version: 1
date: 2027-01-02
default: claude-sonnet-5-5
models:
  claude-fable-5-2:  {input: 8, cache_write: 10, cache_read: 0.20, output: 40}
  claude-fable-5-1:  {input: 10, cache_write: 12.50, cache_read: 0.25, output: 50}
  claude-opus-5-5:   {input: 4, cache_write: 5, cache_read: 0.20, output: 20}
  claude-opus-5:     {input: 5, cache_write: 6.25, cache_read: 0.50, output: 25}
  claude-opus-4:     {input: 5, cache_write: 6.25, cache_read: 0.50, output: 25}
  claude-opus-4-1:   {input: 15, cache_write: 18.75, cache_read: 1.50, output: 75}
  claude-opus-4-20250514: {input: 15, cache_write: 18.75, cache_read: 1.50, output: 75}
  claude-sonnet-5-5: {input: 2, cache_write: 2.50, cache_read: 0.10, output: 10}
  claude-sonnet-5:   {input: 2, cache_write: 2.50, cache_read: 0.20, output: 10}
  claude-sonnet-4:   {input: 3, cache_write: 3.75, cache_read: 0.30, output: 15}
  claude-haiku-5-5:  {input: 0.10, cache_write: 0.125, cache_read: 0.01, output: 0.50}
  claude-haiku-4-5:  {input: 1, cache_write: 1.25, cache_read: 0.10, output: 5}
  gpt-6-3-astra:     {input: 8, cache_write: 10, cache_read: 0.40, output: 40}
  gpt-6-2-astra:     {input: 8, cache_write: 10, cache_read: 0.40, output: 40}
  gpt-6-2-sol:       {input: 2, cache_write: 2.50, cache_read: 0.10, output: 10}
  gpt-6-luna:        {input: 0.10, cache_write: 0.125, cache_read: 0.01, output: 0.50}
