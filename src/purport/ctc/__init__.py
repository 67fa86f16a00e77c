"""What a CTC recognizer gives: its alphabet and its frames. Also runs one on audio."""
