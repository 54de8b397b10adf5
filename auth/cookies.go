package auth

import "net/http"

// Cookies reads and writes the cookies that sign a browser in.
type Cookies struct {
	Secure bool // browsers reach the server over https
}

// Get gives a cookie's value, or nothing.
func (c Cookies) Get(r *http.Request, name string) string {
	cookie, err := r.Cookie(c.named(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// Set gives a browser a cookie for maxAge seconds or, if that is negative, clears it.
func (c Cookies) Set(w http.ResponseWriter, name, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{
		Name: c.named(name), Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, Secure: c.Secure, SameSite: http.SameSiteLaxMode,
	})
}

// named adds the prefix with which browsers let no sibling subdomain plant a cookie. It needs https.
func (c Cookies) named(name string) string {
	if c.Secure {
		return "__Host-" + name
	}
	return name
}
