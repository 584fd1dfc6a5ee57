package simulation

func (w *world) runCloud() {}
