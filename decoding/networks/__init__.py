"""Networks that read a prompt once and then advance many candidates together."""
