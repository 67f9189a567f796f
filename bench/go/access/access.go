// Package access is `allow` of examples/access, by hand. It checks the text formats, as the rule leans on them.
package access

import (
	"errors"
	"net/netip"
	"strings"
)

type Input struct {
	User struct {
		ID    string
		Roles []string
	}
	Method, Path, IP string
}

var office = netip.MustParsePrefix("10.20.0.0/14")

func isUUID(id string) bool {
	for at := 0; at < len(id); at++ {
		if at == 8 || at == 13 || at == 18 || at == 23 {
			if id[at] != '-' {
				return false
			}
		} else if strings.IndexByte("0123456789abcdefABCDEF", id[at]) < 0 {
			return false
		}
	}
	return len(id) == 36
}

func Decide(in Input) (bool, error) {
	ip, err := netip.ParseAddr(in.IP)
	if err != nil || !ip.Is4() || !isUUID(in.User.ID) || !strings.HasPrefix(in.Path, "/") {
		return false, errors.New("a malformed request")
	}
	if strings.Contains(in.Path, "/..") {
		return false, nil
	}
	for _, role := range in.User.Roles {
		if role == "admin" && office.Contains(ip) && strings.HasPrefix(in.Path, "/admin/") {
			return true, nil
		}
	}
	return in.Method == "GET" && in.Path == "/users/"+in.User.ID+"/orders", nil
}
