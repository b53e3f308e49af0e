package interp

// Addresses say where the process's services and its partners are.
type Addresses struct {
	// Base is the start of every service's address.
	Base string
	// Partners has the address of each partner whose binding has one.
	Partners map[string]string
}

// serviceAddress returns "" if the process has no such service.
func (in *Instance) serviceAddress(name string) string {
	service := in.process.Services[name]
	if service == nil {
		return ""
	}
	address := service.Path
	if service.ByAddress {
		address += "?instance=" + in.id
	}
	if in.Addresses == nil {
		return address
	}
	return in.Addresses.Base + address
}
