"""The tabs of Explain with which an answer is questioned, defended and handed on."""
