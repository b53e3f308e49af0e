<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template name="total"><xsl:value-of select="$rate"/></xsl:template>
</xsl:stylesheet>
