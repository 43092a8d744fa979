variable "namespace" {
  description = "An existing namespace."
  type        = string
}

variable "folder" {
  description = "The Drive folder's link or ID."
  type        = string
}

variable "secret" {
  description = "The Secret with the Google credential. It is made elsewhere, which keeps it out of the state."
  type        = string
  default     = "drive"
}
